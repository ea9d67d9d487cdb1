package dev.cairn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.protostuff.Tag;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CodecTest {
  enum Size {
    SMALL,
    LARGE
  }

  record Line(@Tag(1) String sku, @Tag(2) BigDecimal price, @Tag(3) Size size) {}

  record Cart(
      @Tag(1) String user,
      @Tag(2) List<Line> lines,
      @Tag(3) Map<String, Integer> coupons,
      @Tag(4) Instant updated,
      @Tag(5) double discount) {}

  /** A later cart, which has lost three fields and gained three. */
  record LaterCart(
      @Tag(7) long points,
      @Tag(4) Instant updated,
      @Tag(1) String user,
      @Tag(6) String note,
      @Tag(8) Set<UUID> gifts) {}

  static class Base {
    @Tag(1)
    String user;
  }

  static final class Account extends Base {
    @Tag(9)
    private int visits;

    transient String scratch;
  }

  record Untagged(@Tag(1) String user, int visits) {}

  record Retyped(@Tag(1) long user) {}

  private static final Cart CART =
      new Cart(
          "u1",
          List.of(new Line("tea", new BigDecimal("3.50"), Size.LARGE)),
          Map.of("spring", 0),
          Instant.parse("2030-01-01T00:00:00Z"),
          0.25);

  @Test
  void aRecordComesBackEqual() {
    assertThat(recode(CART, Cart.class, Cart.class)).isEqualTo(CART);
  }

  @Test
  void emptyAndNullStayApart() {
    Cart sparse = new Cart("", List.of(), null, null, 0);
    assertThat(recode(sparse, Cart.class, Cart.class)).isEqualTo(sparse);
  }

  @Test
  void fieldsCanBeAddedRemovedAndReordered() {
    assertThat(recode(CART, Cart.class, LaterCart.class))
        .isEqualTo(new LaterCart(0, CART.updated(), "u1", null, null));
    LaterCart later = new LaterCart(5, CART.updated(), "u1", "hi", Set.of(new UUID(1, 2)));
    assertThat(recode(later, LaterCart.class, Cart.class))
        .isEqualTo(new Cart("u1", null, null, CART.updated(), 0));
  }

  @Test
  void aClassKeepsItsOwnAndInheritedFields() {
    Account account = new Account();
    account.user = "u1";
    account.visits = 3;
    account.scratch = "not stored";

    Account read = recode(account, Account.class, Account.class);

    assertThat(Arrays.asList(read.user, read.visits, read.scratch)).containsExactly("u1", 3, null);
  }

  @Test
  void refusesWhatCouldBeMisread() {
    assertThatThrownBy(() -> Codec.protostuff(Untagged.class)).hasMessageContaining("visits needs");
    assertThatThrownBy(() -> recode(CART, Cart.class, Retyped.class))
        .hasMessageContaining("another type");
    assertThatThrownBy(() -> Codec.protostuff(Base.class).encode(new Account()))
        .hasMessageContaining("would lose fields");
  }

  @Test
  void textIsNeverSilentlyChanged() {
    String text = "ключ \uD83D\uDE00 \uFFFD";
    assertThat(Codec.utf8().decode(Codec.utf8().encode(text))).isEqualTo(text);
    assertThatThrownBy(() -> Codec.utf8().decode(new byte[] {(byte) 0xFF}))
        .hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> Codec.utf8().encode("\uD83D")).hasMessageContaining("surrogate");
  }

  private static <A, B> B recode(A value, Class<A> writer, Class<B> reader) {
    return Codec.protostuff(reader).decode(Codec.protostuff(writer).encode(value));
  }
}
