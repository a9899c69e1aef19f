package io.toolgate.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PEM files of a private CA, and of a certificate that it signed for 127.0.0.1 and localhost. */
public record Certificates(Path ca, Path certificate, Path key) {
  private static final String PASSWORD = "changeit";
  private static @Nullable Certificates made;

  /** Made once per test run, with the JDK's keytool. */
  public static synchronized Certificates loopback() {
    if (made == null) {
      Path folder = Folders.temporary();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.delete(folder)));
      try {
        made = make(folder, "ip:127.0.0.1,dns:localhost");
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    return made;
  }

  /** For other names, given as keytool's {@code san}. */
  public static Certificates make(Path folder, String names)
      throws IOException, GeneralSecurityException {
    Path store = folder.resolve("keys.p12");
    generate(store, "-alias ca -dname CN=test-ca -ext bc:c");
    generate(store, "-alias leaf -dname CN=localhost -signer ca -ext san=" + names);
    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    byte[] key = keys.getKey("leaf", PASSWORD.toCharArray()).getEncoded();
    return new Certificates(
        pem(folder.resolve("ca.pem"), "CERTIFICATE", keys.getCertificate("ca").getEncoded()),
        pem(folder.resolve("cert.pem"), "CERTIFICATE", keys.getCertificate("leaf").getEncoded()),
        pem(folder.resolve("key.pem"), "PRIVATE KEY", key));
  }

  private static void generate(Path store, String options) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-validity", "30"));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    command.addAll(List.of(options.split(" ")));
    Path log = store.resolveSibling("keytool.log");
    Process keytool =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    if (Async.join(keytool.onExit()).exitValue() != 0) {
      throw new IOException("keytool failed: " + Folders.read(log));
    }
  }

  private static Path pem(Path file, String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return Folders.write(
        file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label));
  }
}
