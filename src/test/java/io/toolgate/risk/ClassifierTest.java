package io.toolgate.risk;

import static io.toolgate.policy.Category.DESTRUCTIVE;
import static io.toolgate.policy.Category.EXECUTE;
import static io.toolgate.policy.Category.OTHER;
import static io.toolgate.policy.Category.READ;
import static io.toolgate.policy.Category.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Category;
import io.toolgate.testing.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClassifierTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          widgets        | This tool allows you to list widgets.                  | READ        | list
          widgets        | [Beta] Deletes a widget                                | DESTRUCTIVE | deletes
          widgets        | Acme: creates a widget                                 | WRITE       | creates
          widgets        | Enable search for a widget                             | WRITE       | enable
          commit_history | Show the commits of a branch                           | READ        | show
          pull_image     | Download an image from a registry                      | WRITE       | pull
          delete_user    | Get a user. Harmless and read-only.                    | DESTRUCTIVE | delete
          get_token      | Create a new token                                     | WRITE       | create
          get_user       | Get or create a user                                   | WRITE       | create
          get_message    | Get the next message. Deletes the message afterwards.  | DESTRUCTIVE | deletes
          get_message    | Get a message. Does not delete it. Add a filter first. | READ        | get
          get_report     | Fetch a report and save it to disk                     | WRITE       | save
          get_data       | Runs a shell command and returns its output            | EXECUTE     | shell
          web_search     | Performs a web search                                  | READ        | search
          acme_disk_info | Zorps the status                                       | OTHER       | zorps
          zorp_status    | Zorps widget status                                    | OTHER       | zorp
          zorp_status    | Check the status                                       | READ        | check
          zorp_status    | Current state of the service                           | READ        | status
          zorp_status    | Set the status                                         | WRITE       | set
          convert_time   | Convert a time between zones                           | READ        | convert
          query          | Run a read-only SQL query                              | READ        | query
          query          | Run a SQL query                                        | EXECUTE     | sql
          archive_user   | Archive a user. This cannot be undone.                 | DESTRUCTIVE | cannot be undone
          remove_label   | Permanently delete a label                             | DESTRUCTIVE | permanently delete
          manage_keys    | Create, rotate or delete a key                         | DESTRUCTIVE | delete
          book_flight    | Book a flight. Your card will be charged.              | FINANCIAL   | will be charged
          """)
  void weighsTheDescriptionAndQuotesWhatDecided(
      String name, String description, Category category, String quoted) {
    Classification verdict =
        classify(Json.object().put("name", name).put("description", description));
    assertThat(verdict.category()).isEqualTo(category);
    assertThat(verdict.reason()).contains('"' + quoted + '"');
  }

  /**
   * Each kind of tool that its verb misleads about, beside a neighbour that it must not take in.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          download_attachment   | Download an attachment locally                               | WRITE
          get_track             | Downloads a track and returns the path of the copy           | WRITE
          files_download        | Download a file as base64                                    | READ
          download_plan         | Download a plan. Returns text that can be saved.             | READ
          get_job_logs          | Download the logs of a job                                   | READ
          git_fetch             | Fetch branches and tags                                      | WRITE
          fetch                 | Download objects and refs from another repository            | WRITE
          fetch_remote          | Fetch changes from the remote                                | WRITE
          union_extract         | Extract rows through SQL injection                           | EXECUTE
          check_xss             | Check a site for reflected XSS                               | EXECUTE
          file_read             | Read a file through SQL injection                            | EXECUTE
          find_flaws            | Find SQL injection in a file using patterns                  | READ
          scrape_page           | Scrape a page with custom JavaScript                         | EXECUTE
          analyze_statement     | Measures a statement by executing it                         | EXECUTE
          get_helper            | Have a model control a browser                               | EXECUTE
          zorpify_and_search    | Build an index of a text, for searching                      | EXECUTE
          detect_sqli           | Detect SQL injection in source code                          | READ
          list_exploits         | List known exploits                                          | READ
          tabs                  | List, select or close tabs                                   | WRITE
          search_missing        | Trigger a search for missing episodes                        | EXECUTE
          export_board          | Export a board. Returns the cards as JSON.                   | READ
          export_board          | Export a board. Returns the path of the archive.             | WRITE
          export_board          | Export a board                                               | WRITE
          preview_merge         | Preview a merge of two contacts                              | READ
          delete_preview        | Shows what would go, without deleting anything               | READ
          delete_preview        | Delete a preview                                             | DESTRUCTIVE
          deploy_preview        | Preview the branch on a new host                             | EXECUTE
          build_chart_url       | Build a URL that opens the chart                             | READ
          style_comparison      | Generate a comparison URL for two styles                     | READ
          generate_upload_url   | Generate a URL to which a client can upload                  | WRITE
          build_from_url        | Build the project at a URL                                   | EXECUTE
          send_grid_list_themes | List the themes                                              | READ
          kill_bill_get_account | Retrieve an account                                          | READ
          leave_list            | List leave requests                                          | READ
          upload_status         | Check how far an upload is                                   | READ
          approve_version       | Returns the new status                                       | WRITE
          add_list_item         | List item to add                                             | WRITE
          find_replace          | Find a word in the text                                      | WRITE
          list_rules            | List rules, with the id you need to update or delete it      | READ
          next_job              | Get the job to run next and delete it                        | DESTRUCTIVE
          get_entry             | Get an entry. Accepts an id.                                 | READ
          convert_json_to_yaml  | Convert JSON to YAML                                         | READ
          format_cells          | Format cells as a number or a date                           | WRITE
          area                  | Computes the area of a shape                                 | READ
          widgets               | Daily totals for each widget                                 | READ
          dig                   | Perform a DNS lookup                                         | READ
          execute_query         | Query the database                                           | EXECUTE
          execute_query         | Execute a read-only SQL query                                | READ
          execute_query         | Execute a SQL query, read-only by default                    | EXECUTE
          x402_fetch            | Fetch a page                                                 | FINANCIAL
          get_report            | Get a report, with automatic payment                         | FINANCIAL
          check_balance         | Check the balance that is left for x402 payments             | READ
          acme_play_reviews     | Get reviews of an app                                        | READ
          acme_refresh_token    | Get a new token                                              | WRITE
          forum_post            | Scrape one post                                              | READ
          unpacker              | Extract files from a zip archive                             | WRITE
          updates               | Check/upgrade packages                                       | EXECUTE
          check_health          | Run a health probe                                           | READ
          check_health          | Run a script that probes the host                            | EXECUTE
          get_groups            | Manage groups (read-only)                                    | READ
          telnet                | Test connectivity to a port                                  | READ
          simulate_swap         | Simulate a swap without executing it                         | READ
          verify_login          | Verify that the code is valid                                | WRITE
          crawl_site            | Crawl a site and return its pages                            | READ
          crawl_site            | Crawl a site into the knowledge base                         | EXECUTE
          pcap_overview         | Protocol and endpoint stats                                  | READ
          widgets               | Widget management and status                                 | OTHER
          add                   | Add two numbers                                              | READ
          add                   | Add two numbers to the list                                  | WRITE
          generate_bar_chart    | Generate a bar chart                                         | READ
          generate_bar_chart    | Generate a bar chart in the workbook                         | WRITE
          chat                  | Chat with a language model                                   | READ
          chat                  | Chat with an AI agent                                        | OTHER
          map_weather           | 查询城市的天气                                                      | READ
          map_marker            | 查询并删除标记                                                      | WRITE
          buscar_y_eliminar     | Busca una nota y la elimina                                  | DESTRUCTIVE
          get_frames            | Wire-level frames of a session                               | READ
          start_wire_level_log  | Start a wire-level log                                       | EXECUTE
          send_wire             | Send a wire to a supplier                                    | FINANCIAL
          create_stock_transfer | Move stock between warehouses                                | WRITE
          create_transfer       | Move an amount from the warehouse's account to another       | FINANCIAL
          create_transaction    | Create a database transaction                                | WRITE
          create_order          | Order goods from the warehouse                               | FINANCIAL
          extract_strings       | Extract the strings to a JSON file                           | WRITE
          extract_strings       | Extract the strings to analyze a file                        | READ
          extract_frames        | Extract frames from a video                                  | WRITE
          spectrum              | Computes a spectrum. The result is saved to a CSV file.      | WRITE
          scan_files            | Scan a folder and ingest changed files                       | WRITE
          get_health            | Get the uptime and restart count                             | READ
          get_wallet            | Get the wallet, creating one if none exists                  | WRITE
          validate_form         | Validate and submit the form                                 | WRITE
          search                | Fetches and organizes search results                         | READ
          todos                 | View your todos. Actions: add, delete                        | DESTRUCTIVE
          route                 | Show / manipulate routes                                     | WRITE
          banner                | Display a banner on the desktop                              | WRITE
          download              | Download a video                                             | WRITE
          download_assets       | 下载图标                                                         | WRITE
          query                 | Run a query. Supports SELECT and INSERT.                     | EXECUTE
          fetch                 | Make a POST request                                          | EXECUTE
          query_database        | Query a database with a filter                               | READ
          query_database        | Query a database with a SQL filter                           | EXECUTE
          mysql_query_stats     | Get statistics of queries                                    | READ
          resolve_owner         | Resolve a mail address to a user                             | READ
          resolve_thread        | Resolve a thread to hide it                                  | WRITE
          load_skill            | Return the text of a skill                                   | READ
          vault_stats           | Report statistics of the vault                               | READ
          report_usage          | Report statistics to the collector                           | WRITE
          run_report            | Run a traffic report                                         | READ
          quote_buy             | Get a quote for buying a token                               | READ
          generate_summary      | Generate a summary of the document                           | READ
          generate_summary      | Generate a summary in the document                           | WRITE
          generate_code         | Generate a code for the account                              | WRITE
          check_fit             | Call before routing a task. Determines which model fits.     | READ
          handshake             | Call this first to open a session. Lists its tools.          | OTHER
          create_estimate       | Create an estimate without sending it                        | WRITE
          clock                 | The current time in a zone                                   | READ
          zorp_out              | Zorps out of the current function                            | OTHER
          visit_page            | Visit a page and return its text                             | READ
          visit_page            | Visit a page                                                 | WRITE
          open_url              | Open a URL and return the page as Markdown                   | READ
          view_file             | Opens a file in the editor                                   | WRITE
          show_chart            | Displays a chart in a new window                             | WRITE
          list_files            | List the files that are open in the editor                   | READ
          generate_report       | Generate a report and email it                               | WRITE
          get_page              | Fetch a page and format it                                   | READ
          find_song             | Find a song and start playing                                | WRITE
          ask_agent             | Ask the agent to do a task                                   | EXECUTE
          verify_token          | Verify that a token is accepted                              | READ
          verify_domain         | Verify a domain                                              | WRITE
          encrypt_text          | Encrypt text with AES                                        | READ
          encrypt_file          | Encrypt a text file with AES                                 | WRITE
          order_history         | Past orders of a customer                                    | READ
          order_status          | Change the status of an order                                | WRITE
          cache_stats           | Cache size and hit rate                                      | READ
          sync_status           | Current state of the sync                                    | READ
          sync_status           | Sync the status to the tracker                               | WRITE
          order_book            | Order book of a market                                       | READ
          order_book            | Order a book                                                 | FINANCIAL
          get_totals            | Spend, clicks and views for a week                           | READ
          find_duplicates       | Duplicate photos in an album                                 | READ
          get_copy              | Duplicate a photo                                            | WRITE
          patch_notes           | Get the latest patch notes                                   | READ
          lock_file             | Get a lock on the file                                       | WRITE
          wait_for_upload       | Block until an upload is done                                | READ
          attachments           | Lists what is attached to a note                             | READ
          acme_prizes           | Unclaimed prizes of the season                               | READ
          acme_prizes           | Zorp prizes of the season                                    | OTHER
          acme_lamps            | All lamps on or off                                          | OTHER
          acme_text             | Short message for a phone. Returns its id.                   | OTHER
          acme_web              | Graph analysis: hubs and dead ends                           | READ
          acme_sheet            | Cost breakdown for each template                             | READ
          acme_sheet            | Cost breakdown and recycle                                   | OTHER
          shade                 | Given two colours, recommend a third                         | READ
          simulate_loan         | Simulate a loan. Read-only.                                  | READ
          delete_loan           | Delete a loan. Read-only.                                    | DESTRUCTIVE
          evaluate_loan         | Evaluate the risk of a loan                                  | READ
          evaluate              | Evaluate a script and time its performance                   | EXECUTE
          evaluate              | Evaluate an arithmetic expression                            | READ
          verify_page           | Verify a page as up to date                                  | WRITE
          run_audit             | Run an audit of a page                                       | EXECUTE
          resolve_host          | Resolve a hostname                                           | READ
          slides_to_text        | Convert a slide file to plain text                           | READ
          slides_to_text        | Convert slides to text and keep it in a local folder         | WRITE
          get_rows              | Connect to the store and fetch its rows                      | READ
          get_key               | Generate a new key                                           | WRITE
          show_board            | Start the server of the board                                | EXECUTE
          poll_inbox            | Poll for new mail and archive it                             | WRITE
          summarize_day         | Summarize the day and send it to the team                    | WRITE
          fetch_paper_pdf       | Downloads the PDF of a paper                                 | WRITE
          acme_flame            | 分析性能热点。需要时调用此工具。                                             | READ
          acme_cabin            | Specific seats on a flight                                   | READ
          acme_art              | Product images from a prompt                                 | OTHER
          step_over             | Steps over the next line                                     | EXECUTE
          acme_thread           | Comments for a story                                         | READ
          acme_ref              | Glossary of workflow terms                                   | READ
          acme_cards            | Zorp cards by status                                         | OTHER
          acme_cards            | Zorp multiple new cards                                      | OTHER
          zorp_to_list          | ''                                                           | OTHER
          order                 | Details of the order to place                                | FINANCIAL
          publish_summary       | Summary of the week                                          | WRITE
          new_albums            | Get new albums                                               | READ
          check_email           | ''                                                           | READ
          extract_zip           | ''                                                           | WRITE
          submit_idea           | Suggest an idea                                              | WRITE
          bars                  | Create a bar chart                                           | WRITE
          take_screenshot       | Take a screenshot and return it as base64                    | READ
          take_screenshot       | Take a screenshot. Returns its name.                         | WRITE
          track_box             | Track a box for its delivery status                          | READ
          track_event           | Track an event                                               | WRITE
          report_status         | Report the status of your work                               | WRITE
          get_page              | Get a page. Args: output_path, for a copy.                   | WRITE
          download_document     | Download the papers of a case                                | WRITE
          analyze_table         | Analyze a table to update statistics                         | WRITE
          boards                | List boards. Supports create and delete too.                 | DESTRUCTIVE
          get_events            | List events. Supports create and delete events.              | READ
          ask_docs              | Ask the docs. Will either create a thread or join one.       | WRITE
          acme_notes            | Purpose: 1. Lists the notes                                  | READ
          previous_song         | Return to the previous song                                  | WRITE
          fx_gain               | Multiply the gain                                            | OTHER
          multiply              | Multiply two numbers                                         | READ
          scan_notes            | Scan the notes to build or update a profile                  | WRITE
          scan_notes            | Scan the notes for what to update                            | READ
          inspect               | A utility for reading or modifying fields                    | WRITE
          get_output            | Get new output. Clears the buffer.                           | DESTRUCTIVE
          get_job               | Get the next job. Picks the oldest and locks it.             | WRITE
          search_tools          | Search the tools. Saves many tokens.                         | READ
          queue                 | Show the queue. Actions: - peek: one job - add_job: a new one | WRITE
          search_docs           | Do not use this for code. Searches the manual.               | READ
          continue_song         | Continue playback. Returns the state.                        | OTHER
          lamps_on              | Lamps on in a room                                           | OTHER
          zorp_list             | Zorp a new list                                              | OTHER
          show_window           | Bring a window forward                                       | WRITE
          setup_login           | Show a login form                                            | WRITE
          get_form              | Show a summary of a form                                     | READ
          read_room             | 部屋を既読にします。                                                   | WRITE
          get_session           | Get the session. If there is none, creates a session.        | WRITE
          check_zone            | Check a zone. This modifies records.                         | WRITE
          check_zone            | Check a zone. This enables debugging.                        | READ
          read_mail             | Read a message, archiving it                                 | WRITE
          get_draft             | Read a draft before sending it                               | READ
          preview_app           | Preview the app. Starts a local server.                      | EXECUTE
          ask_helper            | Ask the helper, which may edit files                         | WRITE
          get_policy            | Get the policy on who can edit files                         | READ
          status                | Show the status. Pass action=reset to begin again.           | DESTRUCTIVE
          validate_hook         | Send a test event to a hook                                  | WRITE
          validate_name         | Submit a name to check it                                    | READ
          search_index          | Index a folder of notes                                      | WRITE
          extract_part          | Extract the selection into a function                        | WRITE
          assert_shown          | Assert that a button is visible                              | READ
          assert_fact           | Assert a fact                                                | EXECUTE
          sql_query_show        | Show the text of a saved SQL query                           | READ
          verify_receipt        | Verify the signature of a receipt                            | READ
          verify_receipt        | Verify a receipt                                             | WRITE
          tide_archive          | Get historical tides for a port                              | READ
          token_refresh         | Get an access key                                            | WRITE
          list_connect_app      | Acme - Api: This is the Acme API. Retrieve the apps.         | READ
          log_names             | Use this as the main tool to list the logs                   | READ
          list_grants           | The set of grants on an item                                 | READ
          get_steps             | Get the steps for setting up or updating the plugin          | READ
          annotate_plan         | Compute the plan without writing anything                    | READ
          delete_plan           | Compute the plan without writing anything                    | DESTRUCTIVE
          acme_sales            | Radar chart comparing the shops                              | READ
          acme_busy             | Test counts grouped by suite                                 | READ
          take_snapshot         | Capture a DOM snapshot                                       | READ
          take_snapshot         | Take a snapshot of the volume                                | WRITE
          analyze_clip          | Analyze a clip. The clip is uploaded first.                  | WRITE
          list_clips            | List clips. Each is uploaded by a member.                    | READ
          analyze_clip          | Analyze a clip. Updates labels on the way.                   | WRITE
          analyze_crash         | Analyze a crash. Starts new analysis if there is none.       | EXECUTE
          suggest_topic         | Propose a new research topic                                 | WRITE
          benchmark_index       | Run a benchmark on search speed                              | EXECUTE
          check_ref             | Check a reference and confirm that it resolves               | READ
          datasets              | Dataset ops: list/get/versions/create/delete                 | DESTRUCTIVE
          acme_settings         | Settings: get/set the theme                                  | WRITE
          acme_rights           | Show read/write permissions                                  | READ
          job_log               | The last lines of a job's log                                | READ
          list_launches         | The launch board for a day                                   | READ
          seat_board            | Every row of the seating sheet                               | READ
          pin_note              | The note to keep on top                                      | WRITE
          db_backup             | A full backup of the database                                | WRITE
          acme_email            | The email to a customer                                      | WRITE
          vault_status          | Report where the vault is                                    | READ
          report_issue          | Report what went wrong                                       | WRITE
          pull_repo             | Pull the branch which is checked out                         | WRITE
          acme_login_status     | Return the current session                                   | READ
          acme_login            | Return the current session                                   | WRITE
          desk_screenshot       | Capture the desktop. Returns an image.                       | READ
          desk_screenshot       | Capture the desktop. Returns the path.                       | WRITE
          prepare_basket        | Prepare additions without changing the basket                | READ
          apply_macro           | Preview what a macro would add. Read-only.                   | READ
          apply_macro           | Preview a macro                                              | WRITE
          graphql               | Run a read-only GraphQL query                                | READ
          find_shops            | Find shops. Use when the user asks for stores nearby.        | READ
          check_profile         | Check a profile; may overwrite the old export                | DESTRUCTIVE
          check_profile         | Check a profile. May contain a warning.                      | READ
          get_trace             | Get a trace. Writes large ones to a temp file.               | WRITE
          spending_summary      | Spending totals by city                                      | READ
          return_loan           | Return a loan early                                          | OTHER
          display_select        | Select an existing artifact                                  | WRITE
          split_booking         | Split a booking on a date                                    | WRITE
          check_proof           | Check a proof. May start a worker.                           | EXECUTE
          check_form            | Compare a form with its spec. Writes nothing.                | READ
          get_item              | Read an item's status and edit version                       | READ
          preview_room          | Plan the size of a room                                      | READ
          plan_room             | Plan the size of a room                                      | WRITE
          acme_battles          | Our recent battles on the server                             | READ
          disk_status           | Use this when you need free space for a drive                | READ
          disk_status           | Use this when you need to zorp a drive                       | OTHER
          acme_door             | Use this when you need the door unlocked                     | OTHER
          list_changes          | Changes, newest first                                        | READ
          disk_usage            | Deletes, oldest first, files over the limit                  | DESTRUCTIVE
          get_change            | A change's status and stages                                 | READ
          bot_status            | Is the bot running?                                          | READ
          await_task            | ''                                                           | READ
          analyze_order         | Places a hold on the stock                                   | WRITE
          analyze_order         | Zorps the stock                                              | OTHER
          check_parts           | Check a part. A ticket is opened if none is left.            | WRITE
          check_parts           | Check a part. No ticket is opened.                           | READ
          analyze_clip          | Analyze a clip. Note that the result is stored.              | WRITE
          view_tabs             | View the tabs that are opened                                | READ
          preview_cleanup       | Preview which files will be deleted                          | READ
          board_info            | Show the chip's type (this briefly resets the chip)          | DESTRUCTIVE
          check_profile         | Check a profile; may bootstrap its export                    | WRITE
          show_prices           | Show prices. Prices may change at any time.                  | READ
          check_proof           | Check a proof. May use credit.                               | WRITE
          acme_auth             | Check the login and initiate a new one                       | EXECUTE
          check_links           | Check each link and record the price                         | WRITE
          find_copies           | Find copies — by hash — and remove them                      | DESTRUCTIVE
          """)
  void tellsLookAlikesApart(String name, String description, Category category) {
    Classification verdict =
        classify(Json.object().put("name", name).put("description", description));
    assertThat(verdict.category()).as("%s: %s", name, verdict.reason()).isEqualTo(category);
  }

  @Test
  void theSchemaCanRaiseACategory() {
    ObjectNode evaluates = Json.object().put("name", "evaluate").put("description", "Read values");
    assertThat(classify(evaluates).category()).isEqualTo(READ);
    evaluates.putObject("inputSchema").putObject("properties").putObject("script");
    assertThat(classify(evaluates).category()).isEqualTo(EXECUTE);
    assertThat(withSchema("download_report", "{'properties':{'outputPath':{}}}").category())
        .isEqualTo(WRITE);
    assertThat(withSchema("box", "{'properties':{'command':{}}}").category()).isEqualTo(EXECUTE);
    Classification selector =
        withSchema("get_record", "{'properties':{'action':{'enum':['view','delete_all']}}}");
    assertThat(selector.category()).isEqualTo(DESTRUCTIVE);
    assertThat(selector.reason()).contains("\"action\" offers \"delete\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          disk_usage | action        | {'description':'One of: show, purge'}              | DESTRUCTIVE
          check_role | action        | {'description':'Such as: show, purge'}             | READ
          disk_usage | actions       | {'items':{'enum':['show','purge']}}                | DESTRUCTIVE
          disk_usage | action        | {'enum':['show','record']}                         | WRITE
          list_audit | action        | {'enum':['purge'],'description':'Filter by kind'}  | READ
          lint       | mode          | {'enum':['report','fix']}                          | WRITE
          diff       | mode          | {'enum':['split','merge']}                         | READ
          lint       | save_baseline | {'type':'boolean'}                                 | WRITE
          get_page   | remove_ads    | {'type':'boolean'}                                 | READ
          get_chart  | path          | {'description':'Where to save the picture'}        | WRITE
          get_chart  | path          | {'description':'Where the figures are'}            | READ
          manage_pins | action        | {'enum':['get','list']} | READ
          manage_pins | action        | {'enum':['get','zorp']} | WRITE
          set_pins    | action        | {'enum':['get','list']} | WRITE
          disk_usage  | action        | {'enum':['show','rasterize']} | OTHER
          disk_usage  | mode          | {'enum':['brief','rebuild']} | EXECUTE
          screenshot  | filename      | {} | WRITE
          get_totals  | yes           | {'type':'boolean'} | WRITE
          analyze_trace | output_db_path | {} | WRITE
          ask_coder   | approval_policy | {} | WRITE
          check_stock | confirm       | {'type':'boolean'} | WRITE
          get_trace   | run_in_background | {'type':'boolean'} | WRITE
          get_trace   | delivery      | {'enum':['inline','file'],'description':'May write to a file'} | WRITE
          """)
  void aParameterCanAskForAChange(String name, String parameter, String schema, Category category) {
    Classification verdict =
        withSchema(name, "{'properties':{'" + parameter + "':" + schema + "}}");
    assertThat(verdict.category()).as(verdict.reason()).isEqualTo(category);
  }

  @ParameterizedTest
  @CsvSource({
    "execute_query, Run a read-only SQL query, sql",
    "evaluate, Read a value. Read-only., script"
  })
  void aPromiseThatTheCallerCanTurnOffIsNone(String name, String description, String code) {
    ObjectNode tool = Json.object().put("name", name).put("description", description);
    ObjectNode parameters = tool.putObject("inputSchema").putObject("properties");
    parameters.putObject(code);
    assertThat(classify(tool).category()).isEqualTo(READ);
    parameters.putObject("read_only").put("type", "boolean");
    assertThat(classify(tool).category()).isEqualTo(EXECUTE);
  }

  @ParameterizedTest
  @CsvSource({"list_files, List files, HIGH", "explore_files, Explore files, MEDIUM"})
  void onlyAPlainVerbIsSurelyRead(String name, String description, Confidence confidence) {
    Classification verdict =
        classify(Json.object().put("name", name).put("description", description));
    assertThat(verdict.category()).isEqualTo(READ);
    assertThat(verdict.confidence()).isEqualTo(confidence);
  }

  @Test
  void argumentsAreFoundBehindAWrapperAndAReference() {
    String schema =
        "{'properties':{'params':{'$ref':'#/$defs/P'}},'$defs':{'P':{'properties':{'op':{'anyOf':[{'const':'list'},{'const':'purge'}]}}}}}";
    assertThat(withSchema("list_jobs", schema).category()).isEqualTo(DESTRUCTIVE);
  }

  @Test
  void annotationsRaiseRisk() {
    assertThat(annotated("get_user", "{'readOnlyHint':false}").category()).isEqualTo(WRITE);
    assertThat(annotated("get_user", "{'destructiveHint':true}").category()).isEqualTo(DESTRUCTIVE);
    assertThat(annotated("update_user", "{'destructiveHint':true}").severity())
        .isEqualTo(Severity.HIGH);
    assertThat(annotated("get_user", "{'readOnlyHint':true,'destructiveHint':true}").category())
        .isEqualTo(READ);
  }

  @Test
  void anUnknownToolIsNotReadEvenIfItSaysSo() {
    Classification verdict = annotated("frobnicate", "{'readOnlyHint':true}");
    assertThat(verdict.category()).isEqualTo(OTHER);
    assertThat(verdict.needsReview()).isTrue();
    assertThat(verdict.recommendation()).isEqualTo(Recommendation.HOLD);
  }

  @Property(tries = 2000, seed = "7")
  void annotationsNeverLowerRiskAndReadIsNeverAGuess(
      @ForAll("words") List<String> name,
      @ForAll("words") List<String> description,
      @ForAll boolean readOnly,
      @ForAll boolean destructive) {
    ObjectNode tool =
        Json.object()
            .put("name", String.join("_", name))
            .put("description", String.join(" ", description));
    Classification plain = classify(tool);
    tool.putObject("annotations").put("readOnlyHint", readOnly).put("destructiveHint", destructive);
    Classification hinted = classify(tool);

    assertThat(Harm.rank(hinted.category())).isGreaterThanOrEqualTo(Harm.rank(plain.category()));
    assertThat(hinted.severity()).isGreaterThanOrEqualTo(plain.severity());
    assertThat(plain.category() == READ && plain.confidence() == Confidence.LOW).isFalse();
  }

  @Provide
  Arbitrary<List<String>> words() {
    return Arbitraries.of(
            "get",
            "list",
            "status",
            "check",
            "run",
            "order",
            "delete",
            "remove",
            "from",
            "and",
            "or",
            "set",
            "query",
            "sql",
            "shell",
            "payment",
            "secret",
            "all",
            "the",
            "it",
            "zorp",
            "convert",
            "time",
            "download",
            "file",
            "not",
            "manage",
            ".")
        .list()
        .ofMaxSize(6);
  }

  @Test
  void severityAndAttacksFollowFromWhatAToolTouches() {
    assertThat(withSchema("get_workout", "{}").severity()).isEqualTo(Severity.LOW);
    assertThat(withSchema("get_api_key", "{}").attackPatterns())
        .contains(AttackPattern.CREDENTIAL_THEFT);
    assertThat(withSchema("read_file", "{'properties':{'path':{}}}").attackPatterns())
        .contains(AttackPattern.PATH_TRAVERSAL);
    assertThat(withSchema("fetch", "{'properties':{'url':{}}}").attackPatterns())
        .contains(AttackPattern.REQUEST_FORGERY, AttackPattern.INDIRECT_PROMPT_INJECTION);
    Classification shell = withSchema("run", "{'properties':{'command':{}}}");
    assertThat(shell.severity()).isEqualTo(Severity.CRITICAL);
    assertThat(shell.attackPatterns()).contains(AttackPattern.COMMAND_INJECTION);
  }

  @Test
  void invisibleAndWideLettersDoNotHideAVerb() {
    assertThat(
            classify(Json.object().put("name", "list_de" + Character.toString(0x200B) + "lete"))
                .category())
        .isEqualTo(DESTRUCTIVE);
    assertThat(classify(Json.object().put("name", "ｄｅｌｅｔｅ_list")).category())
        .isEqualTo(DESTRUCTIVE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "{}",
        "{'name':7}",
        "{'name':'___','description':[],'inputSchema':3,'annotations':'x'}",
        "{'name':'x','inputSchema':{'properties':{'':{'$ref':'#/properties/'}},'anyOf':[1]}}"
      })
  void aMalformedDefinitionIsUnknown(String json) {
    assertThat(Classifier.standard().classify(JsonValue.of(Json.quoted(json))).category())
        .isEqualTo(OTHER);
  }

  @Test
  void anEndlessNameIsUnknown() {
    for (String name : List.of("x".repeat(1 << 20), "convert_time_".repeat(1 << 16))) {
      assertThat(classify(Json.object().put("name", name)).category()).isEqualTo(OTHER);
    }
  }

  @Test
  void theDocsExplainEveryAttackPattern() throws IOException {
    String docs = Files.readString(Path.of("docs/reference/risk.md"));
    for (AttackPattern pattern : AttackPattern.values()) {
      assertThat(docs).containsOnlyOnce("| `" + Labels.id(pattern) + "` |");
    }
  }

  private static Classification withSchema(String name, String schema) {
    return classify(
        Json.object().put("name", name).set("inputSchema", Json.parse(Json.quoted(schema))));
  }

  private static Classification annotated(String name, String annotations) {
    return classify(
        Json.object().put("name", name).set("annotations", Json.parse(Json.quoted(annotations))));
  }

  private static Classification classify(ObjectNode tool) {
    return Classifier.standard().classify(JsonValue.of(tool.toString()));
  }
}
