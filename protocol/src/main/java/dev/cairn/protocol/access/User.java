package dev.cairn.protocol.access;

import dev.cairn.protocol.net.Subject;
import io.protostuff.Tag;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Somebody who may connect, with a certificate of that name or with the password.
 *
 * @param id random, so that a later user of the same name is not taken for this one
 * @param rights by namespace id, or {@link #EVERYWHERE}
 */
public record User(
    @Tag(1) long id, @Tag(2) @Nullable Password password, @Tag(3) Map<Integer, Right> rights) {
  /** Stands for every namespace there is or will be, and for the cluster itself. */
  public static final int EVERYWHERE = 0;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}");

  public static void checkName(String name) {
    if (!NAME.matcher(name).matches() || name.equals(Subject.NODE)) {
      throw new IllegalArgumentException(
          "a user's name is 1 to 64 letters, digits, '_', '.', '@' or '-', starts with a letter or digit, and is not "
              + Subject.NODE);
    }
  }

  public boolean may(Right needed, int namespace) {
    Right here = rights.get(namespace);
    Right everywhere = rights.get(EVERYWHERE);
    return (here != null && here.includes(needed))
        || (everywhere != null && everywhere.includes(needed));
  }

  User changingRights(Consumer<Map<Integer, Right>> change) {
    Map<Integer, Right> changed = new TreeMap<>(rights);
    change.accept(changed);
    return new User(id, password, changed);
  }
}
