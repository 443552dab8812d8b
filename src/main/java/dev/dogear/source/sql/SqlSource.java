package dev.dogear.source.sql;

import dev.dogear.pipeline.Outline;
import dev.dogear.pipeline.Page;
import dev.dogear.pipeline.Request;
import dev.dogear.pipeline.Source;
import dev.dogear.pipeline.TokenStore;
import dev.dogear.pipeline.Values;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A table or a query, read in one short read-only transaction for each page. */
record SqlSource(Database database, Selection selection, boolean byOffset, Outline outline)
    implements Source {
  @Override
  public Reader open(TokenStore tokens) {
    return new SqlReader();
  }

  @Override
  public boolean namesKey() {
    return selection.table() != null;
  }

  @Override
  public String describe(Values values) {
    Fragment sql = selection.bound(values);
    String text = sql.text().strip();
    if (selection.table() != null) {
      text = "select * from " + selection.table() + (text.isEmpty() ? "" : " where " + text);
    }
    return database.url()
        + ": "
        + text
        + (sql.parameters().isEmpty() ? "" : " " + sql.parameters());
  }

  private Paging plan(Session session, Values values) throws SQLException {
    Relation relation = selection.describe(session, values);
    if (byOffset) {
      return new Offset(relation, outline.key(), new PageSize());
    }
    SortKey key = SortKey.choose(session, relation, outline.key(), values);
    return new Keyset(relation, key, Changes.of(relation, outline.incremental()), new PageSize());
  }

  /** Asks for the columns and keys once for each lease. It holds no connection between pages. */
  private final class SqlReader implements Reader {
    private volatile @Nullable Paging paging;

    @Override
    public Page read(Request request) {
      return database.read(
          session -> {
            Paging known = paging;
            if (known == null) {
              known = plan(session, request.valuesAt(request.position()));
              paging = known;
            }
            return known.read(session, request);
          });
    }

    @Override
    public void close() {}
  }
}
