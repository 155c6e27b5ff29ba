"""The corpus analysis of Lau's thesis (its chapter 4)."""
