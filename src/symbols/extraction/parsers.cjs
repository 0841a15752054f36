/**
 * Loads each parser on its first use, so that a repository pays only for its own languages. The engine is synchronous
 * and cannot wait for `import()`, which is why this one file is CommonJS.
 */
exports.babel = () => require("@babel/parser");
exports.jdkTable = () => require("../languages/java/lookup/jdk.json");
exports.semver = () => require("semver");
exports.sucrase = () => require("sucrase");
