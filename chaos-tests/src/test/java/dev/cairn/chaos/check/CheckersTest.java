package dev.cairn.chaos.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckersTest {
  private static final String ADDED = "1 invoke add 2; 1 ok add 2; ";
  private static final String INSERTED = "1 invoke insert a; 1 ok insert a; ";
  private static final String PUSHED =
      "1 invoke push a; 1 ok push a; 1 invoke push b; 1 ok push b; ";
  private static final String OVERWRITTEN =
      "1 invoke write a; 1 ok write a; 1 invoke write b; 1 ok write b; ";
  private static final String A_SECOND_PASSES = "9 invoke peek; 9 fail peek; ".repeat(5);

  static Stream<String> valid() {
    return Stream.of(
        OVERWRITTEN + "2 invoke glimpse 150; 2 ok glimpse a",
        ADDED
            + "2 invoke add 3; 2 info add; 1 invoke count; 1 ok count 2; 1 invoke count; 1 ok count 5",
        INSERTED
            + "2 invoke insert b; 1 invoke members; 1 ok members [a]; 1 invoke members; 1 ok members [a,b]",
        PUSHED + "2 invoke pop; 2 info pop; 1 invoke remainder; 1 ok remainder [b]",
        PUSHED
            + "2 invoke pop; 1 invoke pop; 1 ok pop b; 2 ok pop a; 1 invoke remainder; 1 ok remainder []",
        "1 invoke hold 900; 1 ok hold; 2 invoke peek; 2 ok peek held; 2 invoke peek; 2 ok peek",
        "1 invoke hold 9000; 1 info hold; 2 invoke peek; 2 ok peek; 2 invoke peek; 2 ok peek held");
  }

  @ParameterizedTest
  @MethodSource
  void valid(String script) {
    assertThat(Checkers.check(Script.of(script))).isEmpty();
  }

  static Stream<List<String>> invalid() {
    return Stream.of(
        List.of("not linearizable", OVERWRITTEN + "2 invoke glimpse 50; 2 ok glimpse a"),
        List.of("lost a write", ADDED + "1 invoke count; 1 ok count"),
        List.of("doubled", ADDED + "1 invoke count; 1 ok count 4"),
        List.of("failed one", ADDED + "2 invoke add 1; 2 fail add; 1 invoke count; 1 ok count 3"),
        List.of("doubled", ADDED + "2 invoke add 4; 2 info add; 1 invoke add 1; 1 ok add 4"),
        List.of("went from 1 to 1", "1 invoke add 1; 2 invoke add 1; 1 ok add 1; 2 ok add 1"),
        List.of(
            "read stale",
            "2 invoke add 3; 1 invoke count; 1 ok count 3; 1 invoke count; 1 ok count"),
        List.of("lost a", INSERTED + "1 invoke members; 1 ok members []"),
        List.of(
            "lost b",
            "2 invoke insert b; 1 invoke members; 1 ok members [b]; 1 invoke members; 1 ok members []"),
        List.of("twice", INSERTED + "1 invoke members; 1 ok members [a,a]"),
        List.of("nobody had inserted", INSERTED + "1 invoke members; 1 ok members [a,z]"),
        List.of(
            "insert failed",
            "1 invoke insert a; 1 fail insert a; 1 invoke members; 1 ok members [a]"),
        List.of("lost a", PUSHED + "1 invoke remainder; 1 ok remainder [b]"),
        List.of(
            "a twice",
            PUSHED + "1 invoke pop; 1 ok pop a; 1 invoke remainder; 1 ok remainder [a,b]"),
        List.of("b overtake a", PUSHED + "1 invoke remainder; 1 ok remainder [b,a]"),
        List.of("b overtake a", PUSHED + "1 invoke pop; 1 ok pop b; 1 invoke pop; 1 ok pop a"),
        List.of("seemed empty", PUSHED + "1 invoke pop; 1 ok pop; 1 invoke pop; 1 ok pop a"),
        List.of("nobody had pushed", "1 invoke push a; 1 fail push a; 1 invoke pop; 1 ok pop a"),
        List.of("expired early", "1 invoke hold 9000; 1 ok hold; 2 invoke peek; 2 ok peek"),
        List.of(
            "came back",
            "1 invoke hold 100; 1 ok hold; 2 invoke peek; 2 ok peek; 2 invoke peek; 2 ok peek held"),
        List.of(
            "outlived",
            "1 invoke hold 100; 1 ok hold; " + A_SECOND_PASSES + "2 invoke peek; 2 ok peek held"),
        List.of("write failed", "1 invoke hold 100; 1 fail hold; 2 invoke peek; 2 ok peek held"),
        List.of("read: aa", "1 invoke append a; 1 ok append a; 1 invoke read; 1 ok read aa"));
  }

  @ParameterizedTest
  @MethodSource
  void invalid(List<String> wordsAndScript) {
    List<Finding> findings = Checkers.check(Script.of(wordsAndScript.get(1)));
    assertThat(Verdict.of(findings)).isEqualTo(Verdict.INVALID);
    assertThat(findings.get(0).summary()).contains(wordsAndScript.get(0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 invoke fly; 1 ok fly",
        "1 invoke add many; 1 ok add 1",
        "1 invoke cas a; 1 ok cas a"
      })
  void whatNoCheckerUnderstandsDoesNotPass(String script) {
    assertThat(Verdict.of(Checkers.check(Script.of(script)))).isEqualTo(Verdict.UNDECIDED);
  }
}
