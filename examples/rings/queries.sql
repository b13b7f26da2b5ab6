CREATE TABLE accounts (id BIGINT NOT NULL, name VARCHAR NOT NULL, age_days INTEGER NOT NULL, fraud BOOLEAN)
    USING csv LOCATION 'examples/rings/accounts.csv';
CREATE TABLE transfers (payer BIGINT NOT NULL, payee BIGINT NOT NULL, amount DECIMAL(10,2) NOT NULL)
    USING csv LOCATION 'examples/rings/transfers.csv';

-- With no location, these are datasets that the job gives.
CREATE TABLE positions (id BIGINT NOT NULL, rank DOUBLE NOT NULL, clustering DOUBLE NOT NULL);
CREATE TABLE scores (id BIGINT NOT NULL, risk DOUBLE NOT NULL);

-- name: Flows :dataset
SELECT payer, payee FROM transfers GROUP BY payer, payee HAVING sum(amount) >= 100;

-- name: Features :dataset
SELECT a.id, a.fraud, ln(1 + a.age_days) AS age, p.rank * (SELECT count(*) FROM positions) AS rank, p.clustering
FROM accounts a JOIN positions p ON p.id = a.id;

-- name: Suspects :dataset
SELECT a.name, s.risk FROM scores s JOIN accounts a ON a.id = s.id
WHERE a.fraud IS NULL AND s.risk >= @threshold
ORDER BY s.risk DESC, a.name;
