package dev.cairn.protocol.net;

import io.protostuff.Tag;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and port, as users write them. */
public record Address(@Tag(1) String host, @Tag(2) int port) {
  private static final Pattern FORM = Pattern.compile("(?:\\[([\\w:.%]+)]|([\\w.-]+)):(\\d{1,5})");

  public Address {
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("port " + port + " is not between 1 and 65535");
    }
  }

  /** Parses {@code host:port} or {@code [ipv6]:port}. */
  public static Address parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not an address like 127.0.0.1:7400");
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return new Address(host, Integer.parseInt(parts.group(3)));
  }

  /** Parses addresses separated by commas, dropping repeats. */
  public static List<Address> parseList(String text) {
    return Arrays.stream(text.split(",", -1)).map(Address::parse).distinct().toList();
  }

  /** Looks the host up, which may block. An unknown host stays unresolved. */
  public InetSocketAddress resolve() {
    return new InetSocketAddress(host, port);
  }

  /** Whether the host is known and reachable from this machine only. May block. */
  public boolean isLoopback() {
    InetAddress ip = resolve().getAddress();
    return ip != null && ip.isLoopbackAddress();
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
