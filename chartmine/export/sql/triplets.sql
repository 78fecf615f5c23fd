SELECT *, picture(image_path) AS image, digest(image_path) AS image_sha256, false AS altered
FROM shown ORDER BY place, paper_id, position, figure_id
