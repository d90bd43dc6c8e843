"""The yardstick for the browser: one slider and one Plotly line."""

import plotly.graph_objects as go
import streamlit as st

points = st.slider("Points", 10, 500, 100)
st.plotly_chart(go.Figure(go.Scatter(y=[1 / (1 + n) for n in range(points)])), key="line")
