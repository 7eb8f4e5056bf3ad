"""The worlds: what each one is, built in or brought by the reader."""
