-- The PostgreSQL tables from which catalog/ was published.
CREATE TYPE status AS ENUM ('open', 'paid');
CREATE TABLE customers (id serial PRIMARY KEY, email varchar(200) NOT NULL UNIQUE);
CREATE INDEX by_lower_email ON customers (lower(email));
CREATE TABLE orders (
  id bigint PRIMARY KEY,
  customer int NOT NULL REFERENCES customers ON DELETE CASCADE,
  status status NOT NULL DEFAULT 'open'
);
CREATE INDEX ON orders (customer);
