package dev.cairn.cli.security;

import dev.cairn.cli.terminal.PrivateFiles;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.net.Keys;
import dev.cairn.protocol.net.Subject;
import dev.cairn.protocol.net.Tls;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;
import org.jspecify.annotations.Nullable;

/**
 * A CA in a directory, which issues each identity into a directory of its own there. Keys are on
 * the curve P-256.
 */
final class Authority {
  static final String KEY = "ca.key";

  private static final Duration LIFE = Duration.ofDays(20 * 365);

  /** So that a machine whose clock is behind takes a new certificate. */
  private static final Duration BACKDATING = Duration.ofDays(1);

  private final Path directory;
  private final X509Certificate certificate;
  private final PrivateKey key;

  /** Opens the CA there, or else makes one. */
  Authority(Path directory) throws IOException, GeneralSecurityException {
    this.directory = directory;
    Path certificateFile = directory.resolve(Tls.AUTHORITY);
    if (!Files.exists(certificateFile)) {
      KeyPair pair = newKeys();
      X500Name name =
          new X500Name("CN=Cairn CA " + HexFormat.of().toHexDigits(new SecureRandom().nextInt()));
      X509v3CertificateBuilder root =
          draft(name, name, pair.getPublic(), LIFE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      PrivateFiles.createDirectory(directory);
      write(directory.resolve(KEY), "PRIVATE KEY", pair.getPrivate().getEncoded());
      write(certificateFile, "CERTIFICATE", sign(root, pair.getPrivate()).getEncoded());
    }
    this.certificate = Tls.read(certificateFile).get(0);
    this.key = Keys.read(directory.resolve(KEY), certificate);
  }

  /**
   * For a node or a proxy that is reached under that name or address. It may also be reached on
   * loopback.
   */
  Path issueNode(String host, Duration life) throws IOException, GeneralSecurityException {
    GeneralName[] names =
        Stream.of(host, "localhost", "127.0.0.1", "::1")
            .distinct()
            .map(name ->
                new GeneralName(
                    NetUtil.createByteArrayFromIpAddressString(name) == null
                        ? GeneralName.dNSName
                        : GeneralName.iPAddress,
                    name))
            .toArray(GeneralName[]::new);
    return issue(
        host,
        new X500NameBuilder().addRDN(BCStyle.OU, Subject.NODE).build(),
        life,
        new GeneralNames(names));
  }

  Path issueUser(String user, Duration life) throws IOException, GeneralSecurityException {
    return issue(user, new X500NameBuilder().addRDN(BCStyle.CN, user).build(), life, null);
  }

  /**
   * A renewal keeps the key, so that only one file changes and no moment finds a pair that does not
   * fit.
   */
  private Path issue(String name, X500Name subject, Duration life, @Nullable GeneralNames hosts)
      throws IOException, GeneralSecurityException {
    Path home = directory.resolve(name);
    PublicKey publicKey;
    if (Files.exists(home.resolve(Tls.CERTIFICATE)) && Files.exists(home.resolve(Tls.KEY))) {
      X509Certificate old = Tls.read(home.resolve(Tls.CERTIFICATE)).get(0);
      if (Subject.of(old).isNode() != (hosts != null)) {
        throw new IllegalArgumentException(Text.quoted(name) + " cannot be both a host and a user");
      }
      publicKey = old.getPublicKey();
    } else {
      KeyPair pair = newKeys();
      PrivateFiles.createDirectory(home);
      write(home.resolve(Tls.KEY), "PRIVATE KEY", pair.getPrivate().getEncoded());
      publicKey = pair.getPublic();
    }
    X509v3CertificateBuilder leaf =
        draft(
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded()),
                subject,
                publicKey,
                life)
            .addExtension(
                Extension.authorityKeyIdentifier,
                false,
                new JcaX509ExtensionUtils()
                    .createAuthorityKeyIdentifier(certificate.getPublicKey()))
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
            .addExtension(
                Extension.extendedKeyUsage,
                false,
                hosts == null
                    ? new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)
                    : new ExtendedKeyUsage(
                        new KeyPurposeId[] {
                          KeyPurposeId.id_kp_clientAuth, KeyPurposeId.id_kp_serverAuth
                        }));
    if (hosts != null) {
      leaf.addExtension(Extension.subjectAlternativeName, false, hosts);
    }
    trustIn(home.resolve(Tls.AUTHORITY));
    write(home.resolve(Tls.CERTIFICATE), "CERTIFICATE", sign(leaf, key).getEncoded());
    return home;
  }

  /** Keeps any other CAs that the identity has been told to trust. */
  private void trustIn(Path file) throws IOException {
    if (!Files.exists(file) || !Tls.read(file).contains(certificate)) {
      PrivateFiles.replace(
          file,
          Text.bytes(
              (Files.exists(file) ? Files.readString(file).stripTrailing() + "\n" : "")
                  + Files.readString(directory.resolve(Tls.AUTHORITY))));
    }
  }

  @SuppressWarnings("JavaUtilDate") // As the library takes it.
  private static X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, PublicKey publicKey, Duration life)
      throws IOException, GeneralSecurityException {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
            issuer,
            new BigInteger(127, new SecureRandom()),
            Date.from(now.minus(BACKDATING)),
            Date.from(now.plus(life)),
            subject,
            publicKey)
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(publicKey));
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
    } catch (OperatorCreationException e) {
      throw new InvalidKeyException(e);
    }
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  private static void write(Path file, String type, byte[] content) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter pem = new PemWriter(text)) {
      pem.writeObject(new PemObject(type, content));
    }
    PrivateFiles.replace(file, Text.bytes(text.toString()));
  }
}
