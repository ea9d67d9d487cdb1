package dev.cairn.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.cairn");

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("protocol")
        .definedBy("dev.cairn.protocol..")
        .layer("client")
        .definedBy("dev.cairn.client..")
        .layer("consensus")
        .definedBy("dev.cairn.consensus..")
        .layer("store")
        .definedBy("dev.cairn.store..")
        .layer("driver")
        .definedBy("dev.cairn.pd..")
        .layer("proxy")
        .definedBy("dev.cairn.proxy..")
        .layer("cli")
        .definedBy("dev.cairn.cli..")
        .whereLayer("protocol")
        .mayNotAccessAnyLayer()
        .whereLayer("client")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("proxy")
        .mayOnlyAccessLayers("protocol", "client")
        .whereLayer("consensus")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("store")
        .mayOnlyAccessLayers("protocol", "consensus", "client")
        .whereLayer("driver")
        .mayOnlyAccessLayers("protocol", "consensus")
        .check(SHIPPED);
  }

  @Test
  void onlyConsensusKnowsJraftAndItKnowsNoKeys() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.cairn.consensus..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.alipay..")
        .check(SHIPPED);
    noClasses()
        .that()
        .resideInAPackage("dev.cairn.consensus..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.cairn.protocol.key..", "dev.cairn.protocol.data..")
        .check(SHIPPED);
  }

  @Test
  void theClientBringsNoStorageOrLogging() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.cairn.client..", "dev.cairn.protocol..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.rocksdb..", "org.slf4j..", "ch.qos..")
        .check(SHIPPED);
  }

  @Test
  void commandsAndPlansUseNoClockThreadSocketOrChance() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.cairn.store.command..",
            "dev.cairn.store.collection..",
            "dev.cairn.store.verb..",
            "dev.cairn.store.engine..",
            "dev.cairn.pd.plan..",
            "dev.cairn.pd.view..",
            "dev.cairn.pd.steer..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "(java\\.(time|net|security|util\\.concurrent|nio\\.file)|io\\.netty|org\\.rocksdb|dev\\.cairn\\.consensus\\.time)\\..*"
                + "|java\\.lang\\.(System|Thread|Runtime)|java\\.util\\.\\w*Random")
        .check(SHIPPED);
  }
}
