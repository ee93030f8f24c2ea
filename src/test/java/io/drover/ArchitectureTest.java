package io.drover;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which package may use which. Every package may use {@code conversation}. */
class ArchitectureTest {
    private static final String BELOW_GATEWAY =
            "dialect catalog store limits ledger resilience access routing cache memory";

    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("conversation", ""),
            Map.entry("dialect", ""),
            Map.entry("catalog", ""),
            Map.entry("limits", "store"),
            Map.entry("store", "catalog"),
            Map.entry("ledger", "catalog store"),
            Map.entry("resilience", "catalog limits"),
            Map.entry("access", "catalog limits ledger store"),
            Map.entry("routing", "catalog resilience"),
            Map.entry("cache", "catalog"),
            Map.entry("memory", "catalog store"),
            Map.entry("gateway", BELOW_GATEWAY),
            Map.entry("api", BELOW_GATEWAY + " gateway"),
            Map.entry("demo", BELOW_GATEWAY + " gateway api"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.drover");

    static Stream<String> topLevelPackages() {
        return MAY_USE.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("topLevelPackages")
    void aPackageUsesOnlyThoseListedForIt(String name) {
        String[] allowed = packages(Stream.of((name + " conversation " + MAY_USE.get(name)).split(" ")));

        noClasses()
                .that()
                .resideInAPackage("io.drover." + name + "..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.drover..").and(resideOutsideOfPackages(allowed)))
                .allowEmptyShould(true)
                .check(PRODUCT);
    }

    @Test
    void everyPackageIsListed() {
        classes()
                .that()
                .resideOutsideOfPackage("io.drover")
                .should()
                .resideInAnyPackage(packages(topLevelPackages()))
                .check(PRODUCT);
    }

    private static String[] packages(Stream<String> topLevelPackages) {
        return topLevelPackages.map(name -> "io.drover." + name + "..").toArray(String[]::new);
    }
}
