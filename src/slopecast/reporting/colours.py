"""The palette, apart from `style` so that a page can use it without matplotlib."""

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW, GREY, INK = "#56B4E9", "#D55E00", "#F0E442", "#8C8C8C", "#222222"

LEVEL_COLOURS = ("#BFD9EA", YELLOW, ORANGE, "#A11D0B")
