package io.toolgate.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.toolgate.nativeimage.NativeImage;
import io.toolgate.text.Failures;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Whose certificates are trusted. Reads files, so it blocks. */
final class Authorities {
  private static final Logger LOG = Logger.getLogger(Authorities.class);

  /** Of Debian and Alpine, Red Hat (two), SUSE, and macOS and the BSDs. */
  private static final List<String> BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");

  private static final Pattern PEM =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private static @Nullable X509TrustManager system;

  private Authorities() {}

  static X509TrustManager only(String pem) throws GeneralSecurityException, IOException {
    Set<Certificate> trusted = parse(pem);
    if (trusted.isEmpty()) {
      throw new CertificateException("the file of authorities holds no PEM certificate");
    }
    return trusting(trusted);
  }

  /** The machine's, and those that OpenSSL's variables name. Read once, at the first use. */
  static synchronized X509TrustManager system() throws GeneralSecurityException, IOException {
    if (system == null) {
      Set<Certificate> trusted = new HashSet<>();
      Path bundle = BUNDLES.stream().map(Path::of).filter(Files::exists).findFirst().orElse(null);
      if (bundle != null) {
        trusted.addAll(read(bundle));
      }
      // In the native binary Java's own are those of the machine that built it: a last resort.
      if (trusted.isEmpty()
          || !NativeImage.isRunning()
          || System.getProperty("javax.net.ssl.trustStore") != null) {
        trusted.addAll(List.of(managerOf(null).getAcceptedIssuers()));
      }
      for (String variable : List.of("SSL_CERT_FILE", "SSL_CERT_DIR")) {
        for (String path :
            System.getenv().getOrDefault(variable, "").split(File.pathSeparator, -1)) {
          if (!path.isEmpty()) {
            trusted.addAll(read(Path.of(path)));
          }
        }
      }
      system = trusting(trusted);
    }
    return system;
  }

  /** The certificates in a file, or in the files of a folder. */
  private static Set<Certificate> read(Path path) throws CertificateException {
    Set<Certificate> found = new HashSet<>();
    try {
      if (Files.isDirectory(path)) {
        try (Stream<Path> files = Files.list(path)) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            found.addAll(read(file));
          }
        }
      } else {
        found.addAll(parse(Files.readString(path, ISO_8859_1)));
      }
    } catch (IOException e) {
      LOG.warnf("Cannot read certificate authorities: %s", Failures.describe(e));
    }
    return found;
  }

  private static Set<Certificate> parse(String text) throws CertificateException {
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    Set<Certificate> found = new HashSet<>();
    for (Matcher block = PEM.matcher(text); block.find(); ) {
      try {
        found.add(
            factory.generateCertificate(
                new ByteArrayInputStream(block.group().getBytes(ISO_8859_1))));
      } catch (CertificateException e) {
        LOG.warnf("A certificate authority is left out: %s", Failures.describe(e));
      }
    }
    return found;
  }

  private static X509TrustManager trusting(Set<Certificate> certificates)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate certificate : certificates) {
      store.setCertificateEntry("authority-" + store.size(), certificate);
    }
    return managerOf(store);
  }

  private static X509TrustManager managerOf(@Nullable KeyStore store)
      throws GeneralSecurityException {
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
