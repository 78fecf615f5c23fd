<View style="display: flex; flex-wrap: wrap; gap: 16px">
  <View style="flex: 3 1 480px; min-width: 0">
    <Image name="picture" value="$image" zoom="true" zoomControl="true" maxWidth="100%"/>
    <Text name="shown_caption" value="$caption"/>
    <Collapse>
      <Panel value="What the paper says of it">
        <Text name="shown_context" value="$context"/>
      </Panel>
    </Collapse>
  </View>
  <View style="flex: 2 1 280px; min-width: 0">
    <Text name="shown_question" value="$question"/>
    <Text name="shown_options" value="$options"/>
    <View style="font-weight: 600; background: rgba(60, 170, 90, 0.2)">
      <Text name="shown_key" value="$key"/>
    </View>
    <Text name="shown_evidence" value="$evidence"/>
    <Choices name="verdict" toName="picture" choice="single-radio" showInline="true" required="true">
{verdicts}
    </Choices>
    <View visibleWhen="choice-selected" whenTagName="verdict" whenChoiceValue="reject">
      <Header value="Why?" size="5"/>
      <Choices name="reason" toName="picture" choice="single-radio">
{reasons}
      </Choices>
    </View>
    <View visibleWhen="choice-selected" whenTagName="verdict" whenChoiceValue="edit">
      <Header value="Fill in only what changes" size="5"/>
      <TextArea name="new_answer" toName="picture" maxSubmissions="1" editable="true" placeholder="Answer, or its letter"/>
      <TextArea name="new_question" toName="picture" maxSubmissions="1" editable="true" placeholder="Question"/>
      <TextArea name="new_options" toName="picture" maxSubmissions="1" editable="true" placeholder="Options, with | between them"/>
      <TextArea name="new_tolerance" toName="picture" maxSubmissions="1" editable="true" placeholder="Tolerance"/>
    </View>
    <TextArea name="note" toName="picture" maxSubmissions="1" editable="true" placeholder="Note"/>
  </View>
</View>
