"""What the families for scatter plots, distributions, pies, heat maps and flowcharts have in common."""
