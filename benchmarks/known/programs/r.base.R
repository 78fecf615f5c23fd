# Draws a chart with R's base graphics.
draw_axis <- function(side, scale, ...) {
  if (length(scale$ticks)) axis(side, scale$ticks, scale$labels, gap.axis = -1, cex.axis = 0.8, ...)
  else if (scale$kind == "date") axis.Date(side, places(scale, scale$limits))
  else if (scale$notation == "plain") axis(side, ...)
  else axis(side, axTicks(side), notation(scale)(axTicks(side)), ...)
}

open_plot <- function(x, y) {
  logs <- paste0(if (x$kind == "log") "x" else "", if (y$kind == "log") "y" else "")
  plot.new()
  plot.window(as.numeric(places(x, x$limits)), y$limits, logs, xaxs = "i", yaxs = "i")
}

error_bars <- function(at, data, lying = FALSE, ...) {
  if (!length(data$errors)) return()
  low <- data$ys - data$errors
  high <- data$ys + data$errors
  if (lying) arrows(low, at, high, at, 0.03, 90, 3, ...) else arrows(at, low, at, high, 0.03, 90, 3, ...)
}

draw_bars <- function(chart, plot) {
  hatched <- plot$series[[1]]$hatch > 0
  options <- list(t(field(plot, "ys")), beside = !plot$stacked, horiz = plot$lying, axisnames = FALSE,
                  col = field(plot, "color"), axes = FALSE, xpd = FALSE, density = if (hatched) 20,
                  angle = c(45, 135, 0, 90)[seq_along(plot$series)])
  options[[if (plot$lying) "xlim" else "ylim"]] <- plot$y$limits
  if (plot$y$kind == "log") options$log <- if (plot$lying) "x" else "y"
  middles <- do.call(barplot, options)
  centres <- if (plot$stacked) middles else colMeans(middles)
  axis(1 + plot$lying, centres, plot$x$labels, lty = 0, gap.axis = -1, cex.axis = 0.8)
  if (!plot$stacked) for (i in seq_along(plot$series)) error_bars(middles[i, ], plot$series[[i]], plot$lying)
}

draw_series <- function(chart, plot, i) {
  data <- plot$series[[i]]
  xs <- as.numeric(places(plot$x, data$xs))
  count <- length(plot$series)
  faint <- adjustcolor(data$color, 0.3)
  if (length(data$band)) polygon(c(xs, rev(xs)), c(data$ys - data$band, rev(data$ys + data$band)), col = faint, border = NA)
  error_bars(xs, data, col = data$color)
  kind <- if (plot$mark == "step") "s" else if (is.null(data$marker)) "l" else if (chart$style %% 3) "o" else "b"
  half <- (xs[2] - xs[1]) / 2
  switch(plot$mark,
    scatter = points(xs, data$ys, col = data$color, pch = symbol(chart, data)),
    histogram = rect(xs - half, 0, xs + half, data$ys, col = faint),
    area = {
      tops <- rowSums(field(plot, "ys")[, 1:i, drop = FALSE])
      polygon(c(xs, rev(xs)), c(tops, rev(tops - data$ys)), col = data$color)
    },
    box = {
      stats <- mapply(function(b, m) c(b$whiskers[1], b$quartiles[1], m, b$quartiles[2], b$whiskers[2]), data$boxes, data$ys)
      outliers <- lapply(data$boxes, function(b) b$outliers)
      bxp(list(stats = stats, n = xs * 0 + 9, out = unlist(outliers), group = rep(seq_along(xs), lengths(outliers))),
          at = xs + (i - (count + 1) / 2) * 0.8 / count, boxwex = 0.6 / count, boxfill = data$color,
          horizontal = plot$lying, add = TRUE, axes = FALSE)
    },
    lines(xs, data$ys, kind, col = data$color, lty = dashes[data$dash], pch = symbol(chart, data), lwd = 1 + chart$grid)
  )
}

draw_heatmap <- function(plot) {
  cells <- field(plot, "ys")
  image(plot$x$ticks, plot$y$ticks, cells, axes = FALSE, ann = FALSE, col = hcl.colors(20, "YlOrRd")[6:20])
  text(row(cells) - 1, col(cells) - 1, cells)
}

draw_plot <- function(chart, plot) {
  if (plot$mark == "pie") {
    values <- plot$series[[1]]$ys
    shares <- if (chart$style %% 2) sprintf(" %.0f%%", 100 * values / sum(values))
    return(pie(values, paste0(plot$x$labels, shares), col = chart$palette, main = plot$title, clockwise = chart$grid))
  }
  across <- if (plot$lying) plot$y else plot$x
  up <- if (plot$lying) plot$x else plot$y
  if (plot$mark == "bar") draw_bars(chart, plot)
  else if (plot$mark == "heatmap") draw_heatmap(plot)
  else {
    open_plot(across, up)
    if (chart$grid) grid()
    for (i in which(!field(plot, "second"))) draw_series(chart, plot, i)
    if (plot$mark != "histogram") box(bty = if (chart$style %% 4 || !is.null(plot$y2)) "o" else "l")
  }
  if (plot$mark != "bar") draw_axis(1 + plot$lying, plot$x)
  draw_axis(2 - plot$lying, plot$y, col.axis = if (is.null(plot$y2)) "black" else plot$series[[1]]$color)
  title(plot$title, xlab = across$label)
  title(ylab = up$label, line = 4)
  if (!is.null(plot$reference)) abline(h = if (!plot$lying) plot$reference, v = if (plot$lying) plot$reference, lty = 2, col = "grey50")
  if (!is.null(plot$note)) {
    first <- plot$series[[1]]
    middle <- length(first$xs) %/% 2 + 1
    xs <- as.numeric(places(plot$x, c(plot$note[1], first$xs[middle])))
    text(xs[1], plot$note[2], note, pos = 2)
    arrows(xs[1], plot$note[2], xs[2], first$ys[middle], 0.08)
  }
  if (!is.null(plot$y2)) {
    par(new = TRUE)
    open_plot(plot$x, plot$y2)
    draw_series(chart, plot, 2)
    draw_axis(4, plot$y2, col.axis = plot$series[[2]]$color)
    mtext(plot$y2$label, 4, 4, las = 0)
  }
}

draw_legend <- function(chart, place, ...) {
  plot <- chart$plots[[1]]
  colors <- field(plot, "color")
  look <- if (plot$mark %in% c("line", "step", "scatter")) {
    list(col = colors, pch = sapply(plot$series, symbol, chart = chart), lwd = 1 + chart$grid,
         lty = if (plot$mark == "scatter") 0 else dashes[field(plot, "dash")])
  } else {
    list(fill = if (plot$mark == "histogram") adjustcolor(colors, 0.3) else colors,
         density = if (plot$series[[1]]$hatch) 20, angle = c(45, 135, 0, 90))
  }
  do.call(legend, c(list(place, legend = field(plot, "name"), bty = if (chart$style %% 3) "o" else "n", ...), look))
}

draw <- function(chart) {
  place <- if (chart$plots[[1]]$mark == "heatmap") "none" else chart$legend
  par(mfrow = c(length(chart$plots) / chart$columns, chart$columns))
  par(mar = c(4, 5.5, 2, if (is.null(chart$plots[[1]]$y2)) 1 else 5.5), las = chart$style %/% 2 %% 2,
      omi = c(0, 0, if (place == "top") 0.55 else 0, if (place == "right") 1.8 else 0))
  for (i in seq_along(chart$plots)) {
    draw_plot(chart, chart$plots[[i]])
    if (i == 1 && place == "inside") draw_legend(chart, "topright")
  }
  if (place %in% c("right", "top")) {
    par(fig = c(0, 1, 0, 1), omi = rep(0, 4), mar = rep(0.1, 4), new = TRUE)
    plot.new()
    draw_legend(chart, place, ncol = if (place == "top") min(2, length(chart$plots[[1]]$series)) else 1)
  }
}
