package dev.cairn.protocol.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.util.List;
import org.junit.jupiter.api.Test;

class NeedTest {
  @Test
  void onlyAWaitForARevisionNeedsNoRight() {
    Write readOnly = Write.Execute.of(Statement.of(Verb.GET, List.of(new byte[1])), false);

    assertThat(Need.of(Read.Usage.OF_NOTHING, List.of(new Read.Usage(0, 1)))).isEmpty();
    assertThat(Need.of(Read.Usage.OF_NOTHING, List.of(readOnly))).isNotEmpty();
    assertThat(
            Need.of(Writes.METHOD, new Writes(1, 2, 1, new long[] {1}, List.of(readOnly), 0, 0, 0)))
        .contains(new Need(Right.WRITE, 2));
  }
}
