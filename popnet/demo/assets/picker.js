// Sends the chosen files inside the event. Gradio supplies `element` and `trigger`.
const input = element.querySelector("input");

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

input.onchange = async () => {
  const chosen = [...input.files];
  input.setCustomValidity(chosen.reduce((bytes, file) => bytes + file.size, 0) > MAX_BYTES ? LIMIT : "");
  if (!input.reportValidity()) return;
  trigger("submit", { files: await Promise.all(chosen.map(async (file) => [file.name, await base64(file)])) });
};
