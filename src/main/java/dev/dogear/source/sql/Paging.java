package dev.dogear.source.sql;

import dev.dogear.pipeline.Page;
import dev.dogear.pipeline.Request;
import java.sql.SQLException;

/** A way to read a {@link Relation} page by page. Safe for several threads. */
sealed interface Paging permits Keyset, Offset {
  Page read(Session session, Request request) throws SQLException;
}
