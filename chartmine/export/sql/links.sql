-- The pictures of the figures that have a split or need one. A figure that a paper's new version dropped still counts.
CREATE TEMP TABLE pictures AS
SELECT DISTINCT figure_id, paper_id, phash, coalesce(phash, image_path) AS picture FROM stored.graphics
WHERE image_path IS NOT NULL AND figure_id IN (SELECT figure_id FROM kept UNION SELECT figure_id FROM earlier);

-- Pictures that are alike and not all in one paper. One that several papers have is paired with itself.
CREATE TEMP TABLE links AS
WITH homes AS (SELECT picture, min(paper_id) AS first, max(paper_id) AS last FROM pictures GROUP BY picture)
SELECT a.picture, b.picture AS other
FROM (FROM near('pictures', 'pictures') UNION SELECT picture, picture FROM homes) n
JOIN homes a ON a.picture = n.phash JOIN homes b ON b.picture = n.other_phash
WHERE least(a.first, b.first) <> greatest(a.last, b.last);
