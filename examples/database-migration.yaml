# Copies a PostgreSQL, MySQL or MariaDB table into one of the same name: daily at 1 AM, 500 rows
# a tick. It pages by the primary key, so rows that come and go meanwhile shift nothing.
schedule: "0 1 * * *"
limit: 500
source:
  type: sql
  url: ${SOURCE_DB_URL}
  table: ${SOURCE_TABLE}
sink:
  type: postgres
  table: ${SOURCE_TABLE}
