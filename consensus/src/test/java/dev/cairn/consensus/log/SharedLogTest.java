package dev.cairn.consensus.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.conf.ConfigurationManager;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import dev.cairn.consensus.disk.DiskException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedLogTest {
  @TempDir Path directory;

  private SharedLog log;
  private ConfigurationManager configurations;

  @BeforeEach
  void create() {

    log = new SharedLog(directory, true, _ -> {});
  }

  @AfterEach
  void close() {
    log.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void behavesLikeAListThroughCutsAndRestarts(long seed) {
    Random random = new Random(seed);
    entries(1).appendEntry(entry(1, 99, false));
    entries(3).appendEntry(entry(1, 98, true));
    LogStorage storage = entries(2);
    NavigableMap<Long, LogEntry> model = new TreeMap<>();
    long first = 1;
    for (int step = 1; step <= 150; step++) {
      long next = first + model.size();
      switch (random.nextInt(10)) {
        case 0 -> {
          first += random.nextInt(model.size() + 3);
          model.headMap(first).clear();
          storage.truncatePrefix(first);
        }
        case 1 -> {
          long kept = random.nextLong(first - 1, next);
          model.tailMap(kept, false).clear();
          storage.truncateSuffix(kept);
        }
        case 2 -> {
          first += random.nextInt(3);
          model.clear();
          storage.reset(first);
        }
        case 3 -> {
          reopen();
          storage = entries(2);
          long lastConfiguration =
              model.values().stream()
                  .filter(entry -> entry.getPeers() != null)
                  .mapToLong(entry -> entry.getId().getIndex())
                  .max()
                  .orElse(0);
          assertThat(configurations.getLastConfiguration().getId().getIndex())
              .isEqualTo(lastConfiguration);
        }
        default -> {
          model.put(next, entry(next, step, random.nextInt(4) == 0));
          storage.appendEntry(model.get(next));
        }
      }
      assertThat(storage.getFirstLogIndex()).isEqualTo(first);
      assertThat(storage.getLastLogIndex()).isEqualTo(first + model.size() - 1);
      for (LogEntry entry : model.values()) {
        assertThat(storage.getEntry(entry.getId().getIndex()).getId()).isEqualTo(entry.getId());
      }
    }
    assertThat(entries(1).getEntry(1).getId().getTerm()).isEqualTo(99);
    assertThat(entries(3).getEntry(1).getId().getTerm()).isEqualTo(98);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aGroupThatIsGrantedAndEndedTakesNothingElseWithIt(int group) {
    log.votes(1).setTerm(5);
    entries(3).appendEntry(entry(1, 98, true));
    Tenancy tenancy = new Tenancy(log, group);

    tenancy.grantTo(7, 10, List.of());
    assertThat(entries(group).getFirstLogIndex()).isEqualTo(11);
    tenancy.end();
    reopen();

    assertThat(new Tenancy(log, group).belongsTo(7)).isFalse();
    assertThat(log.votes(1).getTerm()).isEqualTo(5);
    assertThat(entries(3).getLastLogIndex()).isEqualTo(1);
  }

  @Test
  void keepsEachGroupsVote() {
    PeerId candidate = new PeerId("node", 2, 7);
    log.votes(1).setTermAndVotedFor(5, candidate);
    reopen();
    assertThat(log.votes(1).getTerm()).isEqualTo(5);
    assertThat(log.votes(1).getVotedFor()).isEqualTo(candidate);
    assertThat(log.votes(2).getTerm()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void refusesALogThatLostSyncedEntries(boolean truncated) throws IOException {
    LogStorage storage = entries(1);
    LongStream.rangeClosed(1, 50).forEach(index -> storage.appendEntry(entry(index, 1, false)));
    log.close();
    try (Stream<Path> files = Files.list(directory)) {
      Path wal = files.filter(file -> file.toString().endsWith(".log")).findAny().orElseThrow();
      byte[] bytes = Files.readAllBytes(wal);
      bytes[1_000] ^= 1;
      Files.write(wal, truncated ? Arrays.copyOf(bytes, 1_000) : bytes);
    }
    assertThatThrownBy(this::reopen)
        .isInstanceOf(DiskException.class)
        .hasMessageContaining("damaged");
    assertThatThrownBy(this::reopen).as("the next start").isInstanceOf(DiskException.class);
  }

  /** Whatever is done to any one file, the log opens whole or not at all. */
  @Test
  void damageIsNeverTakenForAShorterLog(@TempDir Path copies) throws IOException {
    for (int index = 1; index <= 30; index++) {
      entries(1).appendEntry(entry(index, 1, false));
      log.votes(1 + index / 10).setTerm(index);
      if (index % 10 == 5) {
        reopen();
      }
    }
    log.close();
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 120; trial++) {
      Path copy = Files.createDirectory(copies.resolve("trial" + trial));
      List<Path> files = new ArrayList<>();
      try (Stream<Path> originals = Files.list(directory)) {
        for (Path original : originals.sorted().toList()) {
          files.add(Files.copy(original, copy.resolve(original.getFileName())));
        }
      }
      files.removeIf(file ->
          file.toFile().length() == 0 || file.getFileName().toString().matches("LOG.*|OPTIONS.*"));
      Path victim = files.get(random.nextInt(files.size()));
      byte[] bytes = Files.readAllBytes(victim);
      int at = random.nextInt(bytes.length);
      bytes[at] ^= 1;
      Files.write(victim, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, at));
      try {
        log = new SharedLog(copy, false, _ -> {});
      } catch (DiskException e) {
        refused++;
        continue;
      }
      LogStorage storage = entries(1);
      assertThat(LongStream.rangeClosed(1, 30))
          .as("%s at %d", victim, at)
          .allMatch(index -> storage.getEntry(index) != null);
      assertThat(Stream.of(1, 2, 3, 4))
          .map(group -> log.votes(group).getTerm())
          .containsExactly(9L, 19L, 29L, 30L);
      log.close();
    }
    assertThat(refused).isGreaterThan(60);
  }

  private void reopen() {
    log.close();
    log = new SharedLog(directory, false, _ -> {});
  }

  private LogStorage entries(int group) {
    configurations = new ConfigurationManager();
    LogStorageOptions options = new LogStorageOptions();
    options.setConfigurationManager(configurations);
    LogStorage storage = log.entries(group, () -> {});
    assertThat(storage.init(options)).isTrue();
    return storage;
  }

  private static LogEntry entry(long index, long term, boolean configuration) {
    LogEntry entry =
        new LogEntry(
            configuration ? EntryType.ENTRY_TYPE_CONFIGURATION : EntryType.ENTRY_TYPE_DATA);
    entry.setId(new LogId(index, term));
    if (configuration) {
      entry.setPeers(List.of(new PeerId("node", 1, 1)));
    } else {
      entry.setData(ByteBuffer.allocate(100));
    }
    return entry;
  }
}
