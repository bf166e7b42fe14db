// Statements that run in this order. What is compared: for `read` all rows, for `last` the one row of the last
// statement, for `count` how many changed, for `fail` the error, and for `run` only that it works.
type Entry = [kind: 'run' | 'read' | 'last' | 'count' | 'fail', sql: string]

const parent = '(id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL)'

export const corpus: Record<string, Entry[]> = {
  all: [
    [
      'run',
      `CREATE TABLE parent ${parent};
      CREATE TABLE child (id INTEGER, parent INTEGER, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)`,
    ],
    ['count', "INSERT INTO parent VALUES (1, 'Café 🙂'), (2, 'a; b'), (3, 'it''s')"],
    ['count', 'INSERT INTO child SELECT id, id FROM parent'],
    ['count', 'UPDATE child SET parent = NULL WHERE id > 2'],
    ['count', 'DELETE FROM child WHERE id = 9'],
    ['read', 'SELECT c.id, name FROM child c LEFT JOIN parent p ON p.id = c.parent ORDER BY 1; -- all'],
    ['read', 'SELECT avg(id) > 1 AS more, 7 / 2 AS half, 9007199254740993 AS large FROM parent'],
    ['last', "UPDATE parent SET name = 'two' WHERE id = 2; SELECT name FROM parent WHERE id = 2"],
    ['fail', "INSERT INTO parent VALUES (4, 'new'), (1, 'again')"],
    ['fail', 'INSERT INTO parent VALUES (5, NULL)'],
    ['fail', 'SELECT absent FROM parent'],
    ['fail', 'SELEC 1'],
    ['fail', "INSERT INTO parent VALUES (6, 'before'); SELECT * FROM absent"],
    ['run', 'BEGIN; DELETE FROM child; ROLLBACK'],
    ['read', "\r\nSELECT ';' AS semicolon -- and; more\r\n;;"],
    ['read', 'SELECT id, (SELECT count(*) FROM child) AS children FROM parent ORDER BY id'],
  ],
  sqlite: [
    [
      'run',
      `BEGIN; CREATE TABLE rebuilt ${parent}; INSERT INTO rebuilt SELECT * FROM parent;
      DROP TABLE parent; ALTER TABLE rebuilt RENAME TO parent; COMMIT`,
    ],
    ['read', 'SELECT * FROM child'],
    ['fail', 'PRAGMA foreign_keys = ON; INSERT INTO child VALUES (7, 7)'],
    [
      'run',
      `CREATE TABLE lamp (id, s CHECK (s <> "broken")); CREATE TABLE log (id);
      CREATE TRIGGER logging AFTER INSERT ON lamp BEGIN INSERT INTO log VALUES (CASE 1 WHEN 1 THEN 2 END); END;
      CREATE VIEW named AS SELECT "seven" FROM lit WHERE "seven" <> "it's";
      CREATE VIEW lit AS SELECT id, (SELECT "on" FROM (SELECT 7 AS "on")) AS seven FROM lamp WHERE s = "on"`,
    ],
    ['count', 'INSERT INTO lamp VALUES (1, "on"), (2, "off"), (3, "on")'],
    ['read', 'SELECT * FROM lit, named'],
    ['read', 'SELECT "id" FROM lamp WHERE s IN ("off", "on", "off")'],
    ['count', 'DELETE FROM lamp WHERE id IN (SELECT max(id) FROM lit)'],
    ['read', `SELECT "on" FROM (SELECT "on" FROM (SELECT 7 AS "on")) UNION ALL SELECT "on"`],
    [
      'run',
      `CREATE TABLE said (what, "on");
      CREATE TRIGGER saying AFTER UPDATE ON lamp WHEN new.s <> "off" BEGIN
        INSERT INTO said ("on", what) VALUES (new.id, "on"); UPDATE said SET what = what || "on" WHERE what = 'on'; END;
      CREATE TRIGGER echoing AFTER INSERT ON said BEGIN INSERT INTO log SELECT "it's" FROM lit; END;
      CREATE TRIGGER guarding BEFORE UPDATE ON lamp WHEN new.s = "dim" BEGIN SELECT RAISE(ABORT, "Too dim"); END;
      CREATE TRIGGER lighting INSTEAD OF INSERT ON lit BEGIN INSERT INTO lamp VALUES (new.id, "on"); END`,
    ],
    ['count', 'UPDATE lamp SET s = "on"'],
    ['fail', 'UPDATE lamp SET s = "dim"'],
    [
      'run',
      'BEGIN; CREATE TABLE brief (x); INSERT INTO lit (id) VALUES (8); UPDATE lamp SET id = id; ROLLBACK',
    ],
    ['last', 'INSERT INTO lit (id) VALUES (9); UPDATE lamp SET id = id; SELECT changes() AS changed'],
    ['read', 'SELECT *, (SELECT group_concat(id) FROM log) AS log FROM said'],
    ['read', "SELECT hex(sql) FROM sqlite_schema WHERE type IN ('trigger', 'view')"],
    ['run', 'CREATE TABLE draft (x); ALTER TABLE draft RENAME TO kept; ALTER TABLE kept RENAME x TO y'],
    ['count', 'UPDATE lamp SET s = "on"'],
    ['read', 'SELECT * FROM said, lit'],
    ['read', 'pragma journal_mode'],
    [
      'read',
      "SELECT value, value REGEXP '^[15]\\d*$' AS found, NULL REGEXP 'a' AS absent FROM generate_series(1, 13, 4)",
    ],
    [
      'run',
      `CREATE TABLE mail (a CHECK (a REGEXP '@')); CREATE INDEX home ON mail (a) WHERE a = "@"; VACUUM`,
    ],
    ['fail', "INSERT INTO mail VALUES ('none')"],
    ['last', 'PRAGMA journal_mode = WAL'],
    ['read', 'PRAGMA main.journal_mode;'],
    [
      'run',
      `CREATE TABLE place (id INTEGER PRIMARY KEY);
      CREATE TABLE item (id INTEGER PRIMARY KEY, price INT DEFAULT 1 CHECK (CAST(twice AS INT) < 999),
        "twice" INT /* as (x) */ AS (max(price, 0) * 2) STORED, place INT REFERENCES place);
      CREATE UNIQUE INDEX dear ON item (price) WHERE price > 100`,
    ],
  ],
  postgres: [
    [
      'run',
      `CREATE TABLE place (id int PRIMARY KEY) PARTITION BY RANGE (id);
      CREATE TABLE place_low PARTITION OF place FOR VALUES FROM (0) TO (10);
      CREATE TABLE place_high PARTITION OF place DEFAULT;
      CREATE TABLE item (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, price int DEFAULT 1,
        twice int GENERATED ALWAYS AS (price * 2) STORED, place int REFERENCES place DEFERRABLE INITIALLY DEFERRED)`,
    ],
    ['run', 'CREATE UNIQUE INDEX CONCURRENTLY dear ON item (price) WHERE price > 100'],
    ['fail', 'INSERT INTO item (place) VALUES (1)'],
    ['fail', 'VACUUM; SELECT 1'],
    ['run', 'VACUUM ANALYZE item'],
    ['count', 'MERGE INTO child c USING parent p ON c.id = p.id WHEN MATCHED THEN UPDATE SET id = c.id'],
    ['count', 'SELECT * INTO selected FROM parent'],
    ['count', 'CREATE MATERIALIZED VIEW kept AS SELECT * FROM child'],
    ['run', '/* first */ DO $$ BEGIN INSERT INTO place VALUES (1); COMMIT; END $$'],
    [
      'run',
      'BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO place VALUES (2); COMMIT; INSERT INTO place VALUES (3)',
    ],
    ['read', "SELECT id, ARRAY[id, NULL] AS list, interval '1 day' * id AS span FROM place ORDER BY id"],
  ],
  mysql: [
    [
      'run',
      `CREATE TABLE place (id INT PRIMARY KEY);
      CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, price DECIMAL(6, 2) DEFAULT 1,
        twice INT AS (price * 2) STORED, place INT, FOREIGN KEY (place) REFERENCES place (id))`,
    ],
    ['fail', 'INSERT INTO item (place) VALUES (1)'],
    ['count', 'UPDATE child SET id = 1 WHERE id < 3'],
    ['count', "INSERT INTO parent VALUES (3, 'it''s') ON DUPLICATE KEY UPDATE name = 'it''s'"],
    ['count', "REPLACE INTO parent VALUES (3, 'three')"],
    [
      'read',
      `SELECT JSON_OBJECT('a', 1) AS doc, "text" AS quoted, TIME '25:00:00' AS span, 'a' = 'A' AS alike`,
    ],
    ['read', 'SELECT @@sql_mode AS mode'],
  ],
}
