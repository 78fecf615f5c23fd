CREATE TEMP TABLE x_papers AS FROM papers WHERE NOT withdrawn;
CREATE TEMP TABLE x_figures AS SELECT figure_id, paper_id, position, image_path, kind, chart_types FROM figures;
CREATE TEMP TABLE candidates (
    id VARCHAR, figure_id VARCHAR, paper_id VARCHAR, kind VARCHAR, twin BOOLEAN DEFAULT false,
    format VARCHAR, family_id VARCHAR, review_state VARCHAR, parent_id VARCHAR
);
CREATE TEMP TABLE left_out (id VARCHAR, reason VARCHAR);
CREATE TEMP VIEW kept AS FROM candidates ANTI JOIN left_out USING (id);

-- The pairs of `phash` from two tables that the `duplicates` view would match.
CREATE TEMP MACRO bands(hashes) AS TABLE
SELECT phash, unhex(phash)::BIT AS bits, band, substr(phash, 4 * band + 1, 4) AS value
FROM (SELECT DISTINCT phash FROM query_table(hashes) WHERE phash IS NOT NULL), range(16) AS t(band);
CREATE TEMP MACRO near(these, those) AS TABLE
SELECT DISTINCT a.phash, b.phash AS other_phash
FROM bands(these) a JOIN bands(those) b USING (band, value) WHERE bit_count(xor(a.bits, b.bits)) <= 15;
