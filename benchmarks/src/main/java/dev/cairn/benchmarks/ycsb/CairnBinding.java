package dev.cairn.benchmarks.ycsb;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Codec;
import dev.cairn.client.Entry;
import dev.cairn.client.Expect;
import dev.cairn.client.Namespace;
import io.protostuff.Tag;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;

/**
 * Cairn for YCSB: a table is a namespace, created on first use, and a record is one value. The
 * property {@value #CLUSTER} holds the addresses. YCSB gives each of its threads an instance.
 */
public final class CairnBinding extends DB {
  public static final String CLUSTER = "cairn.cluster";

  private static final Codec<Row> ROWS = Codec.protostuff(Row.class);

  private final Map<String, Namespace<String, Row>> tables = new HashMap<>();

  @SuppressWarnings("NullAway.Init") // YCSB calls init before anything else.
  private Cairn cairn;

  record Row(@Tag(1) Map<String, byte[]> fields) {
    Row with(Map<String, byte[]> changes) {
      Map<String, byte[]> changed = new HashMap<>(fields);
      changed.putAll(changes);
      return new Row(changed);
    }
  }

  @Override
  public void init() throws DBException {
    try {
      cairn = Cairn.connect(getProperties().getProperty(CLUSTER, ClusterOptions.DEFAULT_ADDRESS));
    } catch (CairnException e) {
      throw new DBException(e);
    }
  }

  @Override
  public void cleanup() {
    cairn.close();
  }

  @Override
  public Status read(
      String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
    return on(
        table,
        rows -> {
          Optional<Entry<Row>> found = rows.get(key);
          if (found.isEmpty()) {
            return Status.NOT_FOUND;
          }
          Map<String, byte[]> stored = found.get().value().fields();
          for (String field : fields == null ? stored.keySet() : fields) {
            byte[] value = stored.get(field);
            if (value == null) {
              return Status.NOT_FOUND;
            }
            result.put(field, new ByteArrayByteIterator(value));
          }
          return Status.OK;
        });
  }

  /** Changes some fields and keeps the rest, without losing a concurrent update of those. */
  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    Map<String, byte[]> changes = bytesOf(values);
    return on(
        table,
        rows -> {
          while (true) {
            Entry<Row> seen = rows.get(key).orElse(null);
            if (seen == null) {
              return Status.NOT_FOUND;
            }
            Row changed = seen.value().with(changes);
            if (rows.putIf(key, Expect.version(seen.version()), changed).applied()) {
              return Status.OK;
            }
          }
        });
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    return on(
        table,
        rows -> {
          rows.put(key, new Row(bytesOf(values)));
          return Status.OK;
        });
  }

  @Override
  public Status delete(String table, String key) {
    return on(table, rows -> rows.delete(key) ? Status.OK : Status.NOT_FOUND);
  }

  /** YCSB scans a range in key order, which a store that shards by hash does not have. */
  @Override
  @SuppressWarnings("NonApiType") // The signature is YCSB's.
  public Status scan(
      String table,
      String startKey,
      int count,
      @Nullable Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    return Status.NOT_IMPLEMENTED;
  }

  private Status on(String table, Function<Namespace<String, Row>, Status> operation) {
    try {
      return operation.apply(tables.computeIfAbsent(table, this::open));
    } catch (CairnException e) {
      return new Status(e.reason().name(), e.getMessage());
    }
  }

  private Namespace<String, Row> open(String table) {
    cairn.admin().createNamespace(table);
    return cairn.namespace(table, Codec.utf8(), ROWS);
  }

  private static Map<String, byte[]> bytesOf(Map<String, ByteIterator> values) {
    Map<String, byte[]> bytes = new HashMap<>();
    values.forEach((field, value) -> bytes.put(field, value.toArray()));
    return bytes;
  }
}
