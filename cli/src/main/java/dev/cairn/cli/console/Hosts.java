package dev.cairn.cli.console;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Tls;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.security.cert.CertificateParsingException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names under which a node's HTTP port may be asked. A page from elsewhere whose own name has
 * been pointed at this machine sends that name, and so is refused.
 */
record Hosts(List<Address> own, @Nullable Tls tls) {
  private static final Pattern HEADER = Pattern.compile("(?:\\[([^]]+)]|([^:]+))(?::[0-9]+)?");
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "::1");

  /** The port does not count, as a tunnel may have another. */
  boolean allow(@Nullable String header, InetAddress reachedAt) {
    Matcher parts = HEADER.matcher(requireNonNullElse(header, ""));
    if (!parts.matches()) {
      return false;
    }
    String host = requireNonNullElse(parts.group(1), parts.group(2)).toLowerCase(Locale.ROOT);
    return LOOPBACK.contains(host)
        || reachedAt.equals(NetUtil.createInetAddressFromIpAddressString(host))
        || Stream.concat(own.stream().map(Address::host), certified())
            .anyMatch(host::equalsIgnoreCase);
  }

  private Stream<String> certified() {
    try {
      return Stream.ofNullable(tls == null ? null : tls.certificate().getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .map(name -> String.valueOf(name.get(1)));
    } catch (CertificateParsingException e) {
      return Stream.empty();
    }
  }
}
