CREATE TEMP TABLE x_states AS SELECT DISTINCT * FROM review_states;

-- A model can write the very question that was computed, and then the two have one id.
INSERT INTO candidates BY NAME
SELECT DISTINCT ON (question_id) question_id AS id, figure_id, q.paper_id, f.kind, variant_id IS NOT NULL AS twin,
    format, family_id, review_state, parent_id
FROM questions q SEMI JOIN chosen USING (question_id) JOIN x_states USING (question_id) JOIN x_figures f USING (figure_id)
ORDER BY question_id, family_id, review_state;
