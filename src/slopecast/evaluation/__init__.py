"""How good forecasts and warnings were. Nothing here knows which method gave them."""
