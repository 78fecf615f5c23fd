-- The head of the queue for each selection. A refresh writes a new generation in small steps, and then points here to it.
CREATE TABLE IF NOT EXISTS queues (
    selection TEXT PRIMARY KEY,
    generation INTEGER NOT NULL,
    settled INTEGER NOT NULL,  -- it takes account of the decisions up to this `seq`
    totals BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS generations (generation INTEGER PRIMARY KEY AUTOINCREMENT, selection TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS queue (
    generation INTEGER NOT NULL,
    subject TEXT NOT NULL,
    figure_id TEXT NOT NULL,
    purpose TEXT NOT NULL,
    pile INTEGER NOT NULL,
    place INTEGER NOT NULL,
    wanted INTEGER NOT NULL,
    heard TEXT,  -- who gave the first opinion
    from_reading INTEGER NOT NULL,
    doubts TEXT NOT NULL,
    votes TEXT,
    free INTEGER NOT NULL,  -- `wanted`, less what is leased or freshly decided
    PRIMARY KEY (generation, subject)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS queue_free ON queue (generation, place) WHERE free > 0;
CREATE INDEX IF NOT EXISTS queue_figure ON queue (figure_id);
-- The JSON of the queue's questions and figures.
CREATE TABLE IF NOT EXISTS bodies (generation INTEGER NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (generation, id));

-- What is out in files, or with the app on another machine.
CREATE TABLE IF NOT EXISTS claims (
    batch_id TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    subject TEXT NOT NULL,
    expires REAL NOT NULL,
    holds INTEGER NOT NULL,  -- false for a check, which leaves its question to others
    noted REAL NOT NULL,
    PRIMARY KEY (subject, batch_id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS batches (
    batch_id TEXT PRIMARY KEY,
    reviewer TEXT NOT NULL,
    selection TEXT NOT NULL,
    expires REAL NOT NULL,
    logged_until REAL NOT NULL DEFAULT 0  -- how long the lake takes it to be out
);
CREATE INDEX IF NOT EXISTS batches_logged ON batches (batch_id) WHERE logged_until > 0;

-- A task in the hands of one reviewer.
CREATE TABLE IF NOT EXISTS items (
    item_id TEXT PRIMARY KEY,
    reviewer TEXT NOT NULL,
    subject TEXT NOT NULL,
    purpose TEXT NOT NULL,
    figure_id TEXT NOT NULL,
    from_reading INTEGER NOT NULL,
    batch_id TEXT,
    turn INTEGER NOT NULL DEFAULT 0,
    place INTEGER NOT NULL DEFAULT 1,
    pile_size INTEGER NOT NULL DEFAULT 1,
    state TEXT NOT NULL CHECK (state IN ('open', 'done', 'skipped', 'lapsed', 'fallen')),
    seq INTEGER NOT NULL DEFAULT 0,  -- of the last decision that changed its state
    seen INTEGER NOT NULL DEFAULT 0,  -- whether its key has been shown
    response TEXT,
    task BLOB NOT NULL,
    UNIQUE (subject, reviewer, purpose)
);
CREATE INDEX IF NOT EXISTS items_open ON items (reviewer, turn) WHERE state = 'open';
CREATE INDEX IF NOT EXISTS items_batch ON items (batch_id, state);
CREATE INDEX IF NOT EXISTS items_figure ON items (figure_id);
CREATE INDEX IF NOT EXISTS items_adjudicated ON items (seq) WHERE state = 'done' AND purpose = 'adjudication';

CREATE TABLE IF NOT EXISTS decisions (
    review_id TEXT PRIMARY KEY,
    seq INTEGER NOT NULL,  -- 0 for one that came from the lake
    reviewer TEXT NOT NULL,
    item_id TEXT NOT NULL,
    figure_id TEXT NOT NULL,
    verdict TEXT NOT NULL,
    decided REAL NOT NULL,
    fells TEXT,  -- `figure` or `reading`, if the questions on that fall with this decision
    standing INTEGER NOT NULL,
    adds INTEGER NOT NULL,  -- to the count of decisions
    closes INTEGER NOT NULL,  -- tasks of the queue
    flushed INTEGER NOT NULL,
    review BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS decisions_fresh ON decisions (seq, reviewer, adds, closes);
CREATE INDEX IF NOT EXISTS decisions_unflushed ON decisions (seq) WHERE NOT flushed;
CREATE INDEX IF NOT EXISTS decisions_standing ON decisions (reviewer, decided) WHERE standing;
CREATE INDEX IF NOT EXISTS decisions_figure ON decisions (figure_id, verdict);
