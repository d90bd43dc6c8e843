"""The Streamlit side of the app: a visitor's state and the widgets that pages share."""
