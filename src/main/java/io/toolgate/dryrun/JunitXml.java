package io.toolgate.dryrun;

import io.toolgate.text.Printable;

/** A report in the XML form that CI systems read. */
public final class JunitXml {
  private JunitXml() {}

  public static String of(Report report) {
    String counts =
        "tests=\""
            + report.cases().size()
            + "\" failures=\""
            + report.failures()
            + "\" errors=\"0\"";
    String file = escape(report.file());
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append("<testsuites ").append(counts).append(">\n");
    xml.append("  <testsuite name=\"").append(file).append("\" ").append(counts).append(">\n");
    for (Report.CaseResult result : report.cases()) {
      xml.append(
          "    <testcase name=\""
              + escape(result.name())
              + "\" classname=\""
              + file
              + "\" file=\""
              + file
              + "\" line=\""
              + result.position().line()
              + "\"");
      Report.Failure failure = result.failure();
      if (failure == null) {
        xml.append("/>\n");
      } else {
        String message = escape(failure.message());
        xml.append(
            ">\n      <failure message=\""
                + message
                + "\">"
                + escape(failure.position().toString())
                + ": "
                + message
                + "</failure>\n    </testcase>\n");
      }
    }
    if (!report.unreached().isEmpty()) {
      xml.append("    <system-out>");
      report
          .unreached()
          .forEach(
              rule ->
                  xml.append(escape(rule.position() + ": no case reached " + rule.rule()))
                      .append('\n'));
      xml.append("</system-out>\n");
    }
    return xml.append("  </testsuite>\n</testsuites>\n").toString();
  }

  /** Characters that XML cannot hold at all are spelled out first. */
  private static String escape(String text) {
    return Printable.line(text)
        .replace("\uFFFE", "\\uFFFE")
        .replace("\uFFFF", "\\uFFFF")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
