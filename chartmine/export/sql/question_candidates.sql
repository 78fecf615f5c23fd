-- Only the questions that anyone decided on are held: the rest are unreviewed.
CREATE TEMP TABLE x_states AS
SELECT DISTINCT * FROM review_states WHERE review_state <> 'unreviewed' OR parent_id IS NOT NULL;

CREATE TEMP TABLE asked AS
SELECT question_id AS id, figure_id, paper_id, variant_id IS NOT NULL AS twin, format, family_id
FROM questions SEMI JOIN chosen USING (question_id);

-- A model can write the very question that was computed, and then the two have one id.
-- A window can spill to disk, where DISTINCT ON cannot.
INSERT INTO candidates BY NAME
SELECT a.*, f.kind, coalesce(review_state, 'unreviewed') AS review_state, parent_id
FROM asked a JOIN x_figures f USING (figure_id) LEFT JOIN x_states s ON s.question_id = id
QUALIFY row_number() OVER (PARTITION BY id ORDER BY family_id, s.review_state) = 1;
DROP TABLE asked;
