package dev.cairn.protocol.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A CA to trust and, unless it is a mere client's, an identity. The files are read again at the
 * first connection after any has changed. Thread-safe.
 */
public final class Tls {
  public static final String AUTHORITY = "ca.crt";
  public static final String CERTIFICATE = "tls.crt";
  public static final String KEY = "tls.key";

  /** It never leaves memory, and the default type spends a tenth of a second on encrypting it. */
  private static final String KEY_STORE = "JKS";

  private record Loaded(
      SslContext client, @Nullable SslContext server, @Nullable X509Certificate own) {}

  private final Path authority;
  private final @Nullable Path identity;
  private final boolean serves;
  private List<Object> stamps;
  private Loaded loaded;

  private Tls(Path authority, @Nullable Path identity, boolean serves) {
    this.serves = serves;
    this.authority = authority;
    this.identity = identity;
    this.stamps = stamps();
    this.loaded = load();
  }

  /** From a directory of the three files. One that cannot be used is an illegal argument. */
  public static Tls of(Path directory) {
    return new Tls(directory.resolve(AUTHORITY), directory, false);
  }

  /** As {@link #of}, for one that serves. It must be a node's, and from its own CA. */
  public static Tls ofNode(Path directory) {
    return new Tls(directory.resolve(AUTHORITY), directory, true);
  }

  /** For a client that has no certificate of its own. */
  public static Tls trusting(Path authority) {
    return new Tls(authority, null, false);
  }

  /** The certificate that new connections are shown. */
  public X509Certificate certificate() {
    return requireNonNull(current().own);
  }

  /** For a port. It asks callers for a certificate, and lets them do without. */
  public SslHandler accept(Channel channel) {
    return requireNonNull(current().server).newHandler(channel.alloc());
  }

  /** For a connection whose other end must have a certificate for that host. */
  SslHandler dial(Channel channel, Address address) {
    return current().client.newHandler(channel.alloc(), address.host(), address.port());
  }

  /** Renewal writes several files, and the old ones hold until all make sense. */
  private synchronized Loaded current() {
    List<Object> now = stamps();
    if (!now.equals(stamps)) {
      try {
        loaded = load();
        stamps = now;
      } catch (IllegalArgumentException halfWritten) {
        // The next connection tries again.
      }
    }
    return loaded;
  }

  private List<Object> stamps() {
    return (identity == null
            ? Stream.of(authority)
            : Stream.of(authority, identity.resolve(CERTIFICATE), identity.resolve(KEY)))
        .map(Path::toFile)
        .<Object>map(file -> List.of(file.lastModified(), file.length()))
        .toList();
  }

  private Loaded load() {
    List<X509Certificate> trusted = read(authority);
    SslContextBuilder client =
        SslContextBuilder.forClient()
            .keyStoreType(KEY_STORE)
            .trustManager(trusted)
            .endpointIdentificationAlgorithm("HTTPS");
    try {
      if (identity == null) {
        return new Loaded(client.build(), null, null);
      }
      List<X509Certificate> chain = read(identity.resolve(CERTIFICATE));
      chain.getFirst().checkValidity();
      if (serves) {
        checkNode(chain, trusted);
      }
      PrivateKey key = Keys.read(identity.resolve(KEY), chain.getFirst());
      return new Loaded(
          client.keyManager(key, chain).build(),
          serves
              ? SslContextBuilder.forServer(key, chain)
                  .keyStoreType(KEY_STORE)
                  .trustManager(trusted)
                  .clientAuth(ClientAuth.OPTIONAL)
                  .build()
              : null,
          chain.getFirst());
    } catch (SSLException | GeneralSecurityException e) {
      throw new IllegalArgumentException(
          "cannot use the certificate in " + identity + ": " + e.getMessage(), e);
    }
  }

  private static void checkNode(List<X509Certificate> chain, List<X509Certificate> trusted)
      throws GeneralSecurityException {
    if (!Subject.of(chain.getFirst()).isNode()) {
      throw new CertificateException(
          "it is not a node's: neither its OU nor its CN is " + Subject.NODE);
    }
    PKIXParameters trust =
        new PKIXParameters(
            trusted.stream().map(root -> new TrustAnchor(root, null)).collect(toSet()));
    trust.setRevocationEnabled(false);
    try {
      CertPathValidator.getInstance("PKIX")
          .validate(CertificateFactory.getInstance("X.509").generateCertPath(chain), trust);
    } catch (CertPathValidatorException e) {
      throw new CertificateException("it is not from the CA there: " + e.getMessage(), e);
    }
  }

  /** The certificates of a PEM file, of which there is at least one. */
  public static List<X509Certificate> read(Path file) {
    try {
      byte[] text =
          new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").strip().getBytes(UTF_8);
      List<X509Certificate> all =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(text))
              .stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (all.isEmpty()) {
        throw new CertificateException("it is empty");
      }
      return all;
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + file, e);
    } catch (CertificateException e) {
      throw new IllegalArgumentException(
          file + " holds no certificate in PEM: " + e.getMessage(), e);
    }
  }
}
