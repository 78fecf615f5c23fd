-- What the gallery lists, copied out of the lake once, so that a page or a search costs no joins.
-- `place` is the order, and `words` is what a search looks in.

-- name: figures
WITH asked AS (SELECT figure_id, count(*) AS questions FROM questions GROUP BY figure_id),
    was_read AS (SELECT DISTINCT figure_id FROM graphics WHERE kind_from = 'reading')
SELECT row_number() OVER (ORDER BY f.paper_id, f.position) AS place,
    figure_id, f.paper_id, number, left(caption, 300) AS caption, image_path, kind, chart_types,
    if(figure_id IN (FROM was_read), 'read', 'not_read') AS reading, coalesce(asked.questions, 0) AS questions,
    lower(concat_ws(' ', figure_id, f.paper_id, p.title, caption)) AS words
FROM figures f LEFT JOIN papers p USING (paper_id) LEFT JOIN asked USING (figure_id);

-- name: questions
SELECT row_number() OVER (ORDER BY paper_id, figure_id, question_id) AS place,
    question_id, figure_id, paper_id, question, format, origin, template, review_state,
    lower(concat_ws(' ', question_id, paper_id, question)) AS words
FROM questions JOIN review_states USING (question_id);

-- name: failures
SELECT row_number() OVER (ORDER BY paper_id, position, stage, cause, message) AS place,
    paper_id, figure_id, number, stage, cause, message, lower(concat_ws(' ', paper_id, cause, message)) AS words
FROM failures LEFT JOIN won.figures USING (paper_id, figure_id);

-- name: abstentions
SELECT row_number() OVER (ORDER BY paper_id, position, graphic_id, stage, reason, detail) AS place,
    paper_id, figure_id, number, stage, reason, detail, lower(concat_ws(' ', paper_id, reason, detail)) AS words
FROM abstentions LEFT JOIN won.figures USING (paper_id, figure_id);
