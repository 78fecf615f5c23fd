CREATE TEMP TABLE x_questions AS SELECT q.*, part FROM questions q JOIN parts USING (paper_id);
CREATE TEMP TABLE x_variants AS SELECT variant_id, edit, effect FROM variants;

-- A hidden question's public id hashes only what is published, so no guess at its key can be tested against it.
CREATE TEMP TABLE public_ids AS
WITH tested AS (SELECT paper_id FROM placed WHERE split = 'test'), worded AS (
    SELECT DISTINCT question_id, k.family_id,
        sha256(to_json({f: q.figure_id, i: if(twin, image_path, NULL), q: question, o: options})) AS words
    FROM x_questions q JOIN x_kept k ON k.id = question_id
    WHERE getvariable('hide') AND q.paper_id IN (FROM tested) AND k.paper_id IN (FROM tested)
), numbered AS (
    SELECT *, left(sha256(words || row_number() OVER (PARTITION BY words ORDER BY question_id)), 24) AS public_id FROM worded
)
SELECT question_id, public_id,
    first_value(public_id) OVER (PARTITION BY family_id ORDER BY public_id) AS public_family_id
FROM numbered;

-- Edits can go in a circle, which UNION ends.
CREATE TEMP TABLE ancestors AS
WITH RECURSIVE line AS (
    SELECT id AS question_id, parent_id FROM x_kept WHERE parent_id IS NOT NULL
    UNION
    SELECT line.question_id, s.parent_id FROM line JOIN x_states s ON s.question_id = line.parent_id
    WHERE s.parent_id IS NOT NULL
)
SELECT question_id, list(parent_id ORDER BY parent_id) AS replaces FROM line WHERE parent_id <> question_id GROUP BY ALL;
