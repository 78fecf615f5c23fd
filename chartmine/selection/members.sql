-- Every question of a paper that is not withdrawn or set apart.
-- `missed` has a bit for each of the selection's filters that it fails.
CREATE OR REPLACE TEMP TABLE select_members AS
SELECT q.question_id, q.family_id, q.figure_id, q.paper_id, q.format, q.variant_id IS NOT NULL AS twin,
    s.review_state, s.parent_id, s.review_state NOT IN ('rejected', 'replaced') AS live,
    ({missed})::INTEGER AS missed, ({narrowed}) = 0 AS wanted
FROM questions q JOIN review_states s USING (question_id)
WHERE q.paper_id NOT IN (SELECT paper_id FROM papers WHERE withdrawn) AND {in_scope};

-- While an edit is disputed, its parent stands for both.
UPDATE select_members SET live = false
WHERE review_state = 'disputed' AND parent_id IN (SELECT question_id FROM select_members WHERE review_state = 'disputed');

-- An edited question takes the place of the one that it descends from. The depth is bounded because edits can go in a circle.
UPDATE select_members m SET family_id = root.family_id, format = root.format, missed = least(m.missed, root.missed)
FROM (
    WITH RECURSIVE links AS MATERIALIZED (
        SELECT child.question_id, child.parent_id, parent.family_id, parent.format, parent.missed
        FROM select_members child JOIN select_members parent ON parent.question_id = child.parent_id
        WHERE parent.review_state = 'replaced'
    ), ancestors AS (
        SELECT *, 1 AS depth FROM links
        UNION ALL
        SELECT a.question_id, l.* EXCLUDE (question_id), a.depth + 1
        FROM ancestors a JOIN links l ON l.question_id = a.parent_id WHERE a.depth < 100
    )
    SELECT DISTINCT ON (question_id) * FROM ancestors ORDER BY question_id, depth DESC
) root WHERE root.question_id = m.question_id;
