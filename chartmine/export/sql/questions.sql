-- The authors' words describe their own figure, and may contradict a twin or tell what it leaves out.
SELECT s.* REPLACE (
        if(k.twin AND q.needs = 'image', NULL, s.caption) AS caption, if(k.twin AND q.needs = 'image', [], s.context) AS context
    ), picture(q.image_path) AS image, digest(q.image_path) AS image_sha256, k.twin AS altered,
    q.* EXCLUDE (paper_id, figure_id, image_path, part)
        REPLACE (evidence::VARCHAR AS evidence, coalesce(checks::VARCHAR, '[]') AS checks, coalesce(options, []) AS options),
    k.review_state, v.edit, v.effect, coalesce(replaces, []) AS replaces, public_id, public_family_id
FROM x_questions q JOIN x_kept k ON k.id = q.question_id JOIN shown s ON s.figure_id = q.figure_id
LEFT JOIN public_ids USING (question_id) LEFT JOIN ancestors USING (question_id)
LEFT JOIN x_variants v USING (variant_id)
WHERE q.part = getvariable('part') AND k.part = getvariable('part')
ORDER BY place, s.paper_id, position, s.figure_id, k.twin, q.image_path, coalesce(public_id, question_id),
    origin <> 'computed', origin, template
