"""The page around the stage: its bar, prose, menus and dialogs, and all that calls Streamlit."""
