"""The PopNet paper's 75 artists (its appendix A), under the names that they release under."""

PAPER_ARTISTS = (
    "5 Seconds of Summer", "Adam Lambert", "Adele", "Alessia Cara", "Alicia Keys", "Andy Grammer",
    "Anne-Marie", "Ariana Grande", "Backstreet Boys", "Bazzi", "Bebe Rexha", "Beyoncé",
    "Billie Eilish", "Britney Spears", "Bruno Mars", "Camila Cabello", "Carly Rae Jepsen",
    "Charlie Puth", "Cher", "Christina Aguilera", "Céline Dion", "Demi Lovato", "Dido", "Drake",
    "Dua Lipa", "Ed Sheeran", "Ellie Goulding", "Fifth Harmony", "Gwen Stefani", "H.E.R.",
    "Halsey", "Harry Styles", "Imagine Dragons", "Janet Jackson", "Jason Mraz", "Jennifer Lopez",
    "Jessica Simpson", "Joe Jonas", "Josh Groban", "Julia Michaels", "Justin Bieber",
    "Justin Timberlake", "Katy Perry", "Kelly Clarkson", "Kesha", "Khalid", "Lady Gaga",
    "Lana Del Rey", "Lewis Capaldi", "Lizzo", "Madonna", "Mariah Carey", "Maroon 5",
    "Melanie Martinez", "Miley Cyrus", "Nick Jonas", "One Direction", "P!nk", "Paula Abdul",
    "Post Malone", "Rachel Platten", "Rihanna", "Sam Smith", "Selena Gomez", "Shawn Mendes",
    "Spice Girls", "Taylor Swift", "The Weeknd", "Tina Turner", "Tori Kelly", "Tove Lo",
    "Twenty One Pilots", "Usher", "Whitney Houston", "ZAYN",
)  # fmt: skip
PAPER_SONGS_PER_ARTIST = 20
