package dev.dogear;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Data flows one way: definition, claim, fetch, shape, write and commit. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.dogear");

  /** Each package, and what it may use beside the vocabulary in {@code pipeline}. */
  private static final Map<String, String> ARROWS =
      Map.ofEntries(
          Map.entry("pipeline", ""),
          Map.entry("config", ""),
          Map.entry("db", ""),
          Map.entry("control", ""),
          Map.entry("shape", ""),
          Map.entry("http", ""),
          Map.entry("run", "control shape"),
          Map.entry("source.http", "http"),
          Map.entry("source.function", "http"),
          Map.entry("source.sql", "db"),
          Map.entry("sink.http", "http"),
          Map.entry("sink.files", ""),
          Map.entry("sink.postgres", "db"),
          Map.entry("api", "config control run"),
          Map.entry("console", "api config control run"),
          Map.entry("cli", "config control db http run source.http"));

  @Test
  void everyClassFollowsItsPackagesArrows() {
    LayeredArchitecture layers =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .ensureAllClassesAreContainedInArchitecture();
    for (String name : ARROWS.keySet()) {
      layers = layers.layer(name).definedBy("dev.dogear." + name + "..");
    }
    for (Map.Entry<String, String> from : ARROWS.entrySet()) {
      String[] allowed = ("pipeline " + from.getValue()).strip().split(" ", -1);
      layers = layers.whereLayer(from.getKey()).mayOnlyAccessLayers(allowed);
    }
    layers.check(PRODUCT);
  }

  @Test
  void theArrowsMakeNoCircle() {
    slices().matching("dev.dogear.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theVocabularyAndPipelineFilesNeedNoQuarkus() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.dogear.pipeline..", "dev.dogear.config..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "org.hibernate..")
        .check(PRODUCT);
  }
}
