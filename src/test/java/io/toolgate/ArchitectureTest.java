package io.toolgate;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.netty.channel.ChannelHandler;
import io.netty.util.concurrent.EventExecutorGroup;
import io.toolgate.json.JsonValue;
import io.toolgate.mcp.Methods;
import io.toolgate.policy.Rules;
import io.toolgate.secret.ExtraKind;
import io.toolgate.vertx.Contexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrl(JsonValue.class.getProtectionDomain().getCodeSource().getLocation());
  private static final String[] EVALUATOR = {
    "io.toolgate.policy", "io.toolgate.policy.condition", "io.toolgate.policy.match"
  };

  @Test
  void areasDependOnEachOtherOneWay() {
    slices().matching("io.toolgate.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void packagesDependOnEachOtherOneWay() {
    slices().matching("io.toolgate.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  /** The same policy and call must give the same decision: no files, network, clock or chance. */
  @Test
  void theEvaluatorIsPure() {
    classes()
        .that()
        .resideInAnyPackage(EVALUATOR)
        .should()
        .onlyDependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage(
                    "java.lang..",
                    "java.math",
                    "java.net",
                    "java.nio.charset",
                    "java.text",
                    "java.time..",
                    "java.util..",
                    "com.google.re2j",
                    "org.jspecify..",
                    "io.toolgate.policy",
                    "io.toolgate.policy.condition",
                    "io.toolgate.policy.match",
                    "io.toolgate.document",
                    "io.toolgate.json",
                    "io.toolgate.text",
                    "io.toolgate.crypto")
                .or(JavaClass.Predicates.belongToAnyOf(Methods.class, ExtraKind.class)))
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAnyPackage(EVALUATOR)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class, InstantSource.class, Random.class, Thread.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .check(PRODUCT);
    // Hosts has the JDK parse IPv6 literals, which looks nothing up.
    noClasses()
        .that()
        .resideInAnyPackage(EVALUATOR)
        .and()
        .doNotHaveSimpleName("Hosts")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.net")
        .check(PRODUCT);
  }

  /** Facts come in as values, so that whoever gathers the same ones gets the same ruling. */
  @Test
  void theDecisionReadsNothingButItsFacts() {
    noClasses()
        .that()
        .resideInAPackage("io.toolgate.decision")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.vertx..", "java.io", "java.nio.file", "java.net", "java.util.concurrent..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(InstantSource.class, Instant.class, System.class, Random.class)
        .check(PRODUCT);
  }

  @Test
  void onlyTheDecisionAsksAPolicyAboutARequest() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.toolgate.decision", "io.toolgate.policy..")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "decides",
                call ->
                    call.getTargetOwner().isAssignableTo(Rules.class)
                        && call.getName().matches("tool|explain|resource|prompt|method|lists.*")))
        .check(PRODUCT);
  }

  @Test
  void onlyTheAdminPortUsesInjection() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.toolgate.admin..", "io.toolgate.cli..", "io.quarkus..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "jakarta.inject..", "jakarta.enterprise.context..", "jakarta.enterprise.inject..")
        .check(PRODUCT);
  }

  @Test
  void onePackageUsesTheInternalsOfVertx() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.toolgate.vertx")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..impl..", "io.vertx..internal..")
        .check(PRODUCT);
  }

  /** A scheduled or submitted task keeps what it throws in a future that nobody reads. */
  @Test
  void noThreadOrTaskCanDieUnnoticed() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.toolgate.fatal")
        // Theirs are shutdown hooks.
        .and()
        .haveNameNotMatching(".*[.](Utf8Restart|ScratchFolder)")
        .should()
        .callCodeUnitWhere(
            DescribedPredicate.describe(
                "makes a thread or hides a task's failure",
                call ->
                    (call.getTargetOwner().isAssignableTo(Thread.class)
                            && call.getName().equals("<init>"))
                        || call.getTargetOwner()
                            .getName()
                            .matches("java.util.(Timer|concurrent.(Executors|FutureTask))")
                        || (call.getTargetOwner().getPackageName().equals("java.util.concurrent")
                            && call.getName().matches("submit|schedule.*|(run|supply)Async"))))
        .check(PRODUCT);
  }

  @Test
  void oneClassSchedulesOnNettysLoops() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Contexts.class)
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "hides a task's failure",
                call ->
                    call.getTargetOwner().isAssignableTo(EventExecutorGroup.class)
                        && call.getName().matches("submit|schedule.*")))
        .check(PRODUCT);
  }

  /** In the binary, Netty would send every event through a handler that is not listed. */
  @Test
  void everyChannelHandlerIsListedForReflection() throws IOException {
    String listed =
        Files.readString(
            Path.of("src/main/resources/META-INF/native-image/io.toolgate/toolgate")
                .resolve("reachability-metadata.json"));

    assertThat(PRODUCT.stream().filter(type -> type.isAssignableTo(ChannelHandler.class)))
        .isNotEmpty()
        .allSatisfy(handler -> assertThat(listed).contains('"' + handler.getName() + '"'));
  }

  /** Classes are initialised while the native image is built, which would freeze the seed. */
  @Test
  void noConstantIsARandomGenerator() {
    noFields()
        .that()
        .areStatic()
        .and()
        .areFinal()
        .should()
        .haveRawType(JavaClass.Predicates.assignableTo(Random.class))
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    Set<String> seen = new HashSet<>();
    List<String> repeated =
        PRODUCT.stream()
            .filter(JavaClass::isTopLevelClass)
            .map(JavaClass::getSimpleName)
            .filter(name -> !name.equals("package-info") && !seen.add(name))
            .toList();

    assertThat(repeated).isEmpty();
  }

  @Test
  void everyPackageIsNullMarked() throws IOException {
    List<Path> folders;
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      folders = files.filter(Files::isRegularFile).map(Path::getParent).distinct().toList();
    }

    assertThat(folders)
        .isNotEmpty()
        .allSatisfy(
            folder ->
                assertThat(folder.resolve("package-info.java")).content().contains("@NullMarked"));
  }
}
