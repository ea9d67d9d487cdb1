package dev.cairn.protocol.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads private keys in PEM. Netty would do that with Bouncy Castle, which takes half a second to
 * start, and which an application may lack.
 */
public final class Keys {
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([^-]+)-----END");

  /** Those that every TLS library can shake hands with. */
  private static final Set<Integer> CURVE_BITS = Set.of(256, 384);

  private Keys() {}

  /** The key of a certificate. Any other is an illegal argument. */
  public static PrivateKey read(Path file, X509Certificate certificate) {
    PublicKey known = certificate.getPublicKey();
    if (!(known instanceof RSAPublicKey)
        && !(known instanceof ECPublicKey curve
            && CURVE_BITS.contains(curve.getParams().getOrder().bitLength()))) {
      throw new IllegalArgumentException(
          "the certificate for " + file + " is neither RSA nor on the curve P-256 or P-384");
    }
    try {
      Matcher pem = PEM.matcher(Files.readString(file, ISO_8859_1));
      if (!pem.find()) {
        throw new IllegalArgumentException(file + " holds no key in PEM, or one with a passphrase");
      }
      byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
      PrivateKey key =
          KeyFactory.getInstance(known.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(pem.group(1).isEmpty() ? der : asPkcs8(der, known)));
      prove(key, known);
      return key;
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + file, e);
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(file + " is not the key of its certificate", e);
    }
  }

  /**
   * The older forms lack only a version and the algorithm, which is the first field of the public
   * key.
   */
  private static byte[] asPkcs8(byte[] bare, PublicKey known) {
    byte[] info = known.getEncoded();
    int algorithmAt = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
    int algorithmBytes = 2 + info[algorithmAt + 1];
    int contentBytes = 3 + algorithmBytes + 4 + bare.length;
    return ByteBuffer.allocate(4 + contentBytes)
        .putShort((short) 0x3082)
        .putShort((short) contentBytes)
        .put(new byte[] {2, 1, 0})
        .put(info, algorithmAt, algorithmBytes)
        .putShort((short) 0x0482)
        .putShort((short) bare.length)
        .put(bare)
        .array();
  }

  private static void prove(PrivateKey key, PublicKey known) throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(known instanceof RSAPublicKey ? "SHA256withRSA" : "SHA256withECDSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(known);
    if (!signature.verify(signed)) {
      throw new InvalidKeyException();
    }
  }
}
