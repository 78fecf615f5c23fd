# What both of R's graphics systems need, and the loop that calls a script's `draw`.
dashes <- c(solid = "solid", dashed = "dashed", dotted = "dotted", dashdot = "dotdash")
field <- function(plot, name) sapply(plot$series, function(data) data[[name]])

symbol <- function(chart, data) {
  if (is.null(data$marker)) return(NA)
  shapes <- if (chart$style %% 2) c(16, 15, 17, 18, 4, 3) else c(1, 0, 2, 5, 4, 3)
  shapes[match(data$marker, c("circle", "square", "triangle", "diamond", "cross", "plus"))]
}

places <- function(scale, values) {
  if (scale$kind != "date") return(values)
  start <- as.Date(paste0(floor(values), "-01-01"))
  start + round(values %% 1 * as.numeric(as.Date(paste0(floor(values) + 1, "-01-01")) - start))
}

notation <- function(scale) switch(scale$notation,
  percent = function(v) paste0(v, "%"),
  thousands = function(v) format(v, big.mark = ",", scientific = FALSE, trim = TRUE),
  si = function(v) ifelse(v == 0, "0", paste0(v / 1000, "k"))
)

for (number in seq_along(charts)) {
  chart <- charts[[number]]
  device <- if (chart$style %% 5 == 0 && capabilities("cairo")) cairo_pdf else pdf
  device(paste0(number - 1, ".pdf"), chart$size[1], chart$size[2], pointsize = chart$font)
  suppressWarnings(draw(chart))
  dev.off()
}
