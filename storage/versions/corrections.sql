-- An id hashes the key but not the tolerance. So a corrected question is the same one, an edit of one that is gone,
-- or a new one in the words of one that is gone.
WITH gone AS (FROM old ANTI JOIN new USING (question_id)), came AS (FROM new ANTI JOIN old USING (question_id)),
pairs AS (
    SELECT question_id AS old_id, question_id AS new_id FROM old JOIN new USING (question_id)
    WHERE old.tolerance IS DISTINCT FROM new.tolerance OR old.answer <> new.answer
    UNION
    SELECT old_id, new_id FROM (SELECT unnest(replaces) AS old_id, question_id AS new_id FROM came)
    WHERE old_id IN (SELECT question_id FROM gone)
    UNION
    SELECT g.question_id, c.question_id FROM gone g JOIN came c
        ON g.figure_id = c.figure_id AND g.variant_id IS NOT DISTINCT FROM c.variant_id AND g.needs = c.needs
        AND g.question = c.question AND list_sort(g.options) = list_sort(c.options)
)
SELECT old_id, new_id, n.question, o.answer, n.answer, o.tolerance, n.tolerance, 'test' IN (o.split, n.split)
FROM pairs JOIN old o ON o.question_id = old_id JOIN new n ON n.question_id = new_id
WHERE o.answer <> n.answer OR o.tolerance IS DISTINCT FROM n.tolerance
ORDER BY old_id, new_id
