package io.toolgate.nativeimage;

/** Tells the native binary from the jar, which lacks GraalVM's own class for that. */
public final class NativeImage {
  private NativeImage() {}

  public static boolean isRunning() {
    return "runtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"));
  }
}
