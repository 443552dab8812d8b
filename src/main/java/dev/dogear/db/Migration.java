package dev.dogear.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.flywaydb.core.internal.resource.classpath.ClassPathResource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Runs Flyway inside one locked transaction. Left alone it creates its schema before it locks,
 * which racing first starts trip over, and sets a search path that PgBouncer would hand on to
 * strangers.
 */
final class Migration {
  private static final ClassLoader LOADER = Migration.class.getClassLoader();
  private static final Set<String> WOULD_END_IT = Set.of("commit", "setAutoCommit", "close");

  /** Held here because the log manager forgets the level of a logger that nobody holds. */
  private static final java.util.logging.Logger FLYWAY_LOG =
      java.util.logging.Logger.getLogger("org.flywaydb");

  private Migration() {}

  static void run(Connection connection) throws SQLException {
    FLYWAY_LOG.setLevel(java.util.logging.Level.SEVERE);
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          set transaction isolation level read committed;
          set local idle_in_transaction_session_timeout = '60s';
          select pg_advisory_xact_lock(hashtext('dogear.schema'))
          """);
      Flyway.configure(LOADER)
          .dataSource(new OneTransaction(connection))
          .schemas(Schema.NAME)
          .resourceProvider(new Listed())
          .javaMigrationClassProvider(List::of)
          .skipDefaultCallbacks(true)
          .load()
          .migrate();
    } catch (FlywayException refused) {
      throw new SQLException(refused);
    }
    connection.commit();
  }

  /** Hands out the same connection every time, deaf to whatever would end its transaction. */
  private static final class OneTransaction extends PGSimpleDataSource {
    private final transient Connection connection;

    OneTransaction(Connection real) {
      InvocationHandler handler =
          (proxy, method, arguments) -> {
            try {
              return WOULD_END_IT.contains(method.getName())
                  ? null
                  : method.invoke(real, arguments);
            } catch (InvocationTargetException thrown) {
              throw thrown.getTargetException();
            }
          };
      connection =
          (Connection) Proxy.newProxyInstance(LOADER, new Class<?>[] {Connection.class}, handler);
    }

    @Override
    public Connection getConnection() {
      return connection;
    }
  }

  private static final class Listed implements ResourceProvider {
    @Override
    public @Nullable LoadableResource getResource(String name) {
      return Schema.MIGRATIONS.contains(name) ? resource(name) : null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
      return Schema.MIGRATIONS.stream()
          .filter(name -> name.startsWith(prefix))
          .map(Listed::resource)
          .toList();
    }

    private static LoadableResource resource(String name) {
      return new ClassPathResource(null, "db/migration/" + name, LOADER, UTF_8);
    }
  }
}
