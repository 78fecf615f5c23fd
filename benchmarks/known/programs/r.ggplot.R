# Draws a chart with ggplot2. Several plots become facets with one value axis.
library(ggplot2)

rows_of <- function(plot) do.call(rbind, lapply(plot$series, function(data) {
  xs <- if (plot$x$kind == "category") factor(plot$x$labels, plot$x$labels) else places(plot$x, data$xs)
  rows <- data.frame(x = xs, y = data$ys, name = data$name, title = plot$title, spread = c(data$errors, data$band, 0)[seq_along(xs)])
  if (length(data$boxes)) {
    rows[c("q1", "q3", "low", "high", "out")] <- t(sapply(data$boxes, function(b) c(b$quartiles, b$whiskers, b$outliers, NA)[1:5]))
  }
  rows
}))

layers <- function(chart, plot) {
  first <- plot$series[[1]]
  dodge <- position_dodge(0.8)
  stack <- position_stack(reverse = TRUE)
  spread <- aes(ymin = y - spread, ymax = y + spread)
  switch(plot$mark,
    line = list(
      if (length(first$band)) geom_ribbon(aes(ymin = y - spread, ymax = y + spread, fill = name), alpha = 0.2),
      geom_line(aes(colour = name, linetype = name)),
      if (length(first$errors)) geom_linerange(aes(ymin = y - spread, ymax = y + spread, colour = name)),
      if (!is.null(first$marker)) geom_point(aes(colour = name, shape = name), size = 2)),
    step = geom_step(aes(colour = name, linetype = name)),
    scatter = geom_point(aes(colour = name, shape = name)),
    bar = list(
      geom_col(aes(fill = name), width = 0.8, position = if (plot$stacked) stack else dodge, colour = if (chart$style %% 3) NA else "black"),
      if (length(first$errors)) geom_errorbar(spread, width = 0.2, position = dodge)),
    histogram = geom_col(aes(fill = name), width = diff(first$xs)[1], position = "identity", alpha = 0.6, colour = "white"),
    area = geom_area(aes(fill = name), position = stack, stat = "identity"),
    box = list(
      geom_boxplot(aes(ymin = low, lower = q1, middle = y, upper = q3, ymax = high, fill = name, group = interaction(x, name)),
                   stat = "identity", width = 0.7, position = dodge),
      geom_point(aes(y = out), position = dodge))
  )
}

scale_of <- function(name, scale) {
  if (scale$kind %in% c("category", "date")) return(NULL)
  reversed <- scale$limits[1] > scale$limits[2]
  forward <- trans <- if (scale$kind == "log") scales::log10_trans() else scales::identity_trans()
  if (reversed) trans <- scales::trans_new("reversed", function(v) -forward$transform(v), function(v) forward$inverse(-v),
                                           function(ends) forward$breaks(sort(ends)), domain = forward$domain)
  labels <- if (length(scale$ticks)) scale$labels else if (scale$notation == "plain") waiver() else notation(scale)
  breaks <- if (length(scale$ticks)) scale$ticks else if (scale$kind == "log") 10^(-9:9) else waiver()
  get(paste0("scale_", name, "_continuous"))(trans = trans, labels = labels, breaks = breaks, expand = c(0, 0))
}

on_axes <- function(chart, plot, rows) {
  xlim <- if (plot$x$kind != "category") places(plot$x, plot$x$limits)
  first <- plot$series[[1]]
  middle <- length(first$xs) %/% 2 + 1
  start <- rows$x[length(first$xs) %/% 4 + 1]
  ggplot(rows, aes(x, y, group = name)) + layers(chart, plot) + scale_of("x", plot$x) + scale_of("y", plot$y) +
    (if (plot$lying) coord_flip else coord_cartesian)(xlim = xlim, ylim = plot$y$limits) +
    scale_colour_manual(values = field(plot, "color")) + scale_fill_manual(values = field(plot, "color")) +
    scale_linetype_manual(values = unname(dashes[field(plot, "dash")])) +
    scale_shape_manual(values = sapply(plot$series, symbol, chart = chart)) +
    list(
      if (!is.null(plot$reference)) geom_hline(yintercept = plot$reference, linetype = 2, colour = "grey50"),
      if (!is.null(plot$note)) list(
        annotate("text", start, plot$note[2], label = note, hjust = 1),
        annotate("segment", start, plot$note[2], xend = rows$x[middle], yend = first$ys[middle], arrow = arrow(length = unit(2, "mm")))),
      if (length(chart$plots) > 1) facet_wrap(~title, ncol = chart$columns))
}

draw <- function(chart) {
  plot <- chart$plots[[1]]
  rows <- do.call(rbind, lapply(chart$plots, rows_of))
  rows$name <- factor(rows$name, field(plot, "name"))
  rows$title <- factor(rows$title, unique(rows$title))
  themes <- list(theme_grey, theme_bw, theme_minimal, theme_classic, theme_light, theme_linedraw, theme_bw)
  look <- themes[[chart$style %% 7 + 1]](chart$font)
  heading <- if (chart$style %% 4) "Method"
  texts <- labs(x = plot$x$label, y = plot$y$label, colour = heading, fill = heading, shape = heading, linetype = heading,
                title = if (length(chart$plots) == 1 && nzchar(plot$title)) plot$title)
  print(switch(plot$mark,
    pie = ggplot(rows, aes(2, y, fill = x)) + geom_col(width = 1, colour = "white") + coord_polar("y") +
      scale_fill_manual(values = chart$palette) + theme_void(chart$font) + texts +
      list(if (chart$grid) xlim(0.5, 2.5), if (chart$style %% 2)
        geom_text(aes(label = sprintf("%.1f%%", 100 * y / sum(y))), position = position_stack(0.5))),
    heatmap = ggplot(rows, aes(x, name, fill = y)) + geom_tile(colour = if (chart$grid) "white" else NA) +
      geom_text(aes(label = y)) + scale_fill_gradient(low = "white", high = "steelblue") + look + texts,
    on_axes(chart, plot, rows) + look + texts +
      if (chart$legend == "inside") theme(legend.position = c(0.99, 0.99), legend.justification = c(1, 1), legend.key.height = unit(4, "mm"))
      else theme(legend.position = chart$legend)
  ))
}
