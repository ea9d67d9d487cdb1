package dev.cairn.protocol.net;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * Whom a certificate stands for.
 *
 * @param name its common name, which is that of a user unless it is a node's
 */
public record Subject(String name, boolean isNode) {
  /** The organisational unit, or the common name, that marks a node's certificate. */
  public static final String NODE = "cairn-node";

  public static Subject of(X509Certificate certificate) {
    try {
      List<Rdn> parts = new LdapName(certificate.getSubjectX500Principal().getName()).getRdns();
      String name = values(parts, "CN").reduce("", (_, particular) -> particular);
      return new Subject(name, name.equals(NODE) || values(parts, "OU").anyMatch(NODE::equals));
    } catch (InvalidNameException e) {
      throw new IllegalArgumentException("the certificate's subject is malformed", e);
    }
  }

  /** Whom the other end of a connection has proved to be, if anyone. */
  public static @Nullable Subject behind(Channel channel) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    try {
      return tls == null
          ? null
          : of((X509Certificate) tls.engine().getSession().getPeerCertificates()[0]);
    } catch (SSLPeerUnverifiedException noCertificate) {
      return null;
    }
  }

  private static Stream<String> values(List<Rdn> parts, String type) {
    return parts.stream()
        .filter(part -> part.getType().equals(type))
        .map(part -> part.getValue().toString());
  }
}
